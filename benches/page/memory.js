// Appended to a worker's script as it is served: reports the size of its memory before each message that it sends,
// and at a roll call. WebAssembly memory never shrinks, so the last report is that worker's peak.
{
  const [id, channel, post] = [Math.random(), new BroadcastChannel("memory"), self.postMessage.bind(self)];
  let memory;
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...parts) {
      super(...parts);
      memory = this.exports.memory;
    }
  };
  const report = () => channel.postMessage({ id, bytes: memory.buffer.byteLength });
  channel.onmessage = ({ data }) => data === "roll call" && report();
  self.postMessage = (...parts) => {
    report();
    post(...parts);
  };
}
