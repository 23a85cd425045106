/**
 * The executable that Terraform starts. Given `NODE_EXTRA_CA_CERTS`, Node 20 parses all its authorities before anything
 * else, which doubles the time of every start, although most starts connect to nothing. So the script hides the
 * variable, and `serve` puts it back for the HTTP client to read. And glibc would keep a heap for each of V8's threads.
 */
export const LAUNCHER = `#!/bin/sh
if ! command -v node >/dev/null; then
  echo "This provider needs Node.js 20 or later, and there is no node on the PATH."
  exit 1
fi
export DEFERRED_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS"
unset NODE_EXTRA_CA_CERTS
export MALLOC_ARENA_MAX=1
exec node "\${0%/*}/main.js"
`;
