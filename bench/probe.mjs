// Loaded ahead of playbill: on SIGUSR2 it collects garbage and reports the heap's size through the terminal's title.
process.on('SIGUSR2', () => {
  globalThis.gc();
  process.stdout.write(`\x1b]2;heap ${process.memoryUsage().heapUsed}\x07`);
});
