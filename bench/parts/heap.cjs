// Preloaded into a server: answers each message with the bytes that are live on its heap and in its buffers.
process.on('message', () => {
  globalThis.gc();
  setImmediate(() => {
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    process.send(heapUsed + arrayBuffers);
  });
});
process.channel.unref();
