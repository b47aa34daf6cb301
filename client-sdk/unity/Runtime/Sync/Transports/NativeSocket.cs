#if !UNITY_WEBGL || UNITY_EDITOR
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Carom.Transports
{
    /// <summary>A WebSocket on the thread pool, with a bounded queue each way.</summary>
    internal sealed class NativeSocket : ICaromSocket
    {
        private readonly ConcurrentQueue<byte[]> _received = new();
        private readonly ConcurrentQueue<byte[]> _unsent = new();
        private readonly SemaphoreSlim _unsentCount = new(0);
        private readonly CancellationTokenSource _stop = new();
        private volatile bool _hasOpened;
        private string _closeReason;

        public NativeSocket(Uri url, string subprotocol) => Task.Run(() => RunAsync(url, subprotocol));

        public bool HasOpened => _hasOpened;

        public string CloseReason => Volatile.Read(ref _closeReason);

        public void Send(byte[] message)
        {
            if (_unsent.Count >= Limits.QueuedFrames) throw new IOException("the server is not reading");
            _unsent.Enqueue(message);
            _unsentCount.Release();
        }

        public byte[] Receive() => _received.TryDequeue(out byte[] message) ? message : null;

        public void Dispose()
        {
            // A wake-up with nothing to send asks for a polite close, so a last Concede still leaves.
            _unsentCount.Release();
            _stop.CancelAfter(_hasOpened ? Limits.CloseMs : 0);
        }

        private async Task RunAsync(Uri url, string subprotocol)
        {
            try
            {
                using WebSocket socket = await NativeHandshake.OpenAsync(url, subprotocol, _stop.Token);
                _hasOpened = true;
                _ = WriteAsync(socket);
                await ReadAsync(socket);
                Close("the server closed the socket");
            }
            catch (Exception error)
            {
                Close(error.GetBaseException().Message);
            }
        }

        private async Task ReadAsync(WebSocket socket)
        {
            var chunk = new byte[4096];
            using var message = new MemoryStream();
            while (true)
            {
                WebSocketReceiveResult read = await socket.ReceiveAsync(new ArraySegment<byte>(chunk), _stop.Token);
                if (read.MessageType == WebSocketMessageType.Close) return;
                message.Write(chunk, 0, read.Count);
                if (message.Length > Limits.FrameBytes)
                {
                    throw new IOException($"a frame is over {Limits.FrameBytes} bytes");
                }
                if (!read.EndOfMessage) continue;
                if (_received.Count >= Limits.QueuedFrames) throw new IOException("the game is not reading");
                _received.Enqueue(message.ToArray());
                message.SetLength(0);
            }
        }

        private async Task WriteAsync(WebSocket socket)
        {
            try
            {
                while (true)
                {
                    await _unsentCount.WaitAsync(_stop.Token);
                    if (!_unsent.TryDequeue(out byte[] message)) break;
                    await socket.SendAsync(
                        new ArraySegment<byte>(message), WebSocketMessageType.Binary, true, _stop.Token);
                }
                await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", _stop.Token);
            }
            catch (Exception)
            {
                // The reader reports the close, after it has read the server's last frame, which gives the reason.
                _stop.CancelAfter(Limits.CloseMs);
            }
        }

        private void Close(string reason)
        {
            Volatile.Write(ref _closeReason, reason);
            _stop.Cancel();
        }
    }
}
#endif
