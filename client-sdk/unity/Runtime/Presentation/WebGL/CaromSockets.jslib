// The browser's WebSocket, for Jslib.cs. C# polls it and is never called back, so nothing here
// depends on Emscripten's ways of calling into WebAssembly, which differ between Unity versions.
// Keep to ES5: that is what Unity 2021.3 supports in a .jslib.
var CaromLibrary = {
  $caromSockets: { lastId: 0, byId: {} },

  CaromSocketOpen: function (url, subprotocols, maxQueued, maxBytes) {
    var id = ++caromSockets.lastId;
    var entry = { socket: null, opened: 0, closeCode: 0, received: [] };
    caromSockets.byId[id] = entry;
    try {
      entry.socket = new WebSocket(UTF8ToString(url), UTF8ToString(subprotocols).split(","));
    } catch (error) {
      // Such as ws:// from a page that came over https://.
      console.error(error);
      entry.closeCode = 1006;
      return id;
    }
    entry.socket.binaryType = "arraybuffer";
    entry.socket.onopen = function () {
      entry.opened = 1;
    };
    entry.socket.onclose = function (event) {
      entry.closeCode = entry.closeCode || event.code || 1006;
    };
    entry.socket.onmessage = function (event) {
      if (entry.closeCode || typeof event.data === "string") return;
      // A hidden tab gets messages but no frames. It catches up from a snapshot instead.
      if (entry.received.length >= maxQueued || event.data.byteLength > maxBytes) {
        entry.closeCode = 1009;
        entry.socket.close();
        return;
      }
      entry.received.push(new Uint8Array(event.data));
    };
    return id;
  },

  CaromSocketHasOpened: function (id) {
    return caromSockets.byId[id].opened;
  },

  CaromSocketCloseCode: function (id) {
    return caromSockets.byId[id].closeCode;
  },

  CaromSocketSend: function (id, bytes, length) {
    var socket = caromSockets.byId[id].socket;
    // A pointer comes signed, so one beyond 2 GB is negative.
    var start = bytes >>> 0;
    // A copy, because send() refuses a view of shared memory.
    if (socket && socket.readyState === 1) socket.send(HEAPU8.slice(start, start + length));
  },

  CaromSocketNextLength: function (id) {
    var received = caromSockets.byId[id].received;
    return received.length ? received[0].length : -1;
  },

  CaromSocketTake: function (id, bytes) {
    HEAPU8.set(caromSockets.byId[id].received.shift(), bytes >>> 0);
  },

  CaromSocketClose: function (id) {
    var socket = caromSockets.byId[id].socket;
    delete caromSockets.byId[id];
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close(1000);
  },
};

autoAddDeps(CaromLibrary, "$caromSockets");
mergeInto(LibraryManager.library, CaromLibrary);
