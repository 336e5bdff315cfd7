// Starts the app, or says why it cannot. It is written for old browsers too, so that they get the message.
(function () {
  var folder = document.currentScript.src.replace(/[^/]*$/, "");

  // Every asset comes through here: from inside the page in the one-file build, and otherwise from beside this script.
  window.fetchAsset = function (name) {
    var embedded = document.getElementById("asset:" + name);
    if (embedded) {
      return fetch("data:application/gzip;base64," + embedded.textContent).then(function (packed) {
        return new Response(packed.body.pipeThrough(new DecompressionStream("gzip")));
      });
    }
    return fetch(folder + name).then(function (response) {
      if (!response.ok) throw new Error(name + ": " + response.status);
      return response;
    });
  };

  function fail(message) {
    var note = document.getElementById("starting");
    note.setAttribute("role", "alert");
    note.textContent = message;
  }

  document.addEventListener("DOMContentLoaded", function () {
    // The smallest module that uses a vector instruction.
    var simd = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
    if (!window.WebAssembly || !window.Worker || !window.ResizeObserver || !WebAssembly.validate(new Uint8Array(simd))) {
      return fail("This browser lacks WebAssembly with SIMD, or workers. Use a current Firefox, Chrome, Edge or Safari.");
    }
    fetchAsset("app_bg.wasm")
      .then(function (response) { return response.arrayBuffer(); })
      .then(function (bytes) { return wasm_bindgen({ module_or_path: bytes }); })
      .then(
        function () { document.getElementById("starting").remove(); },
        function (error) { fail("Classlens could not start (" + error + "). Reload the page, or use a current browser."); }
      );
  });
})();
