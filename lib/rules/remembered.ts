/** For a view of a subject that many rules take: it is worked out once, and forgotten with the subject. */
export function remembered<Key extends object, View>(compute: (key: Key) => View): (key: Key) => View {
  const views = new WeakMap<Key, View>();
  return (key) => {
    if (!views.has(key)) views.set(key, compute(key));
    return views.get(key) as View;
  };
}
