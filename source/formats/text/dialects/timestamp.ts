import { parseBanner } from '../banner.ts';
import type { Dialect } from './dialect.ts';

/** A banner followed by a time. The user chooses the time's format, so the pattern is loose. */
const STAMPED = /(?:PLAY|TASK|RUNNING HANDLER|NO MORE HOSTS) .*\*{3} ([\w ,./-]{0,30}\d\d:\d\d[\w :,.+/-]{0,30})$/;

/** community.general.timestamp: the default callback with a time after each banner's stars. */
export const timestamp: Dialect = {
  signature: STAMPED,
  start: (sink) => ({
    read(line) {
      const [, time] = (line.text.length < 4000 && parseBanner(line.text) && STAMPED.exec(line.text)) || [];
      const banner = time && parseBanner(line.text.slice(0, -time.length - 1));
      // `Clock` reads times from prefixes, so the time is moved there.
      if (banner) sink.emit(banner, { ...line, prefix: `${line.prefix}${time} ` });
      return Boolean(banner);
    },
  }),
};
