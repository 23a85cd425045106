/** A configuration in Terraform's JSON syntax, in which each text stays text and null means "left out". */
export function literally(config) {
  if (typeof config === 'string') return config.replace(/([$%])\{/g, '$1$1{');
  if (Array.isArray(config)) return config.map(literally);
  if (typeof config !== 'object') return config;
  const entries = Object.entries(config).filter(([, value]) => value != null);
  return Object.fromEntries(entries.map(([name, value]) => [literally(name), literally(value)]));
}

/** The text of a `.tf.json` file with one resource, named `it`. */
export function oneResource(type, config, settings = {}) {
  return JSON.stringify({
    provider: { rancher2: literally(settings) },
    resource: { [type]: { it: literally(config) } },
  });
}
