// A terminal's "Copy as HTML" marks colours with tags and escapes the text, but puts no page around it:
//
//   <font color="#CC0000">fatal: [web1]: FAILED! =&gt; {&quot;msg&quot;: &quot;no&quot;}</font>

export const COPIED_AS_HTML = /^<pre>|<font color=|<span style=["'](?:background-)?color:/;

const TAG = /<\/?(?:font|span|pre|b|i|u)(?: [^<>]{0,200})?>/g;

const ESCAPED: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'", nbsp: ' ' };

export const withoutMarkup = (text: string): string =>
  text.replace(TAG, '').replace(/&(amp|lt|gt|quot|apos|#39|nbsp);/g, (whole, name: string) => ESCAPED[name] ?? whole);
