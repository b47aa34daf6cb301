using System;
using System.IO;
using System.Threading;
using Carom.Protocol;
using Carom.Transports;
using Carom.Wire;

namespace Carom
{
    /// <summary>
    /// Stands between a pure core and real sockets: tells it what happened, and executes its requests.
    /// </summary>
    internal sealed class SocketDriver
    {
        private readonly LinkCore _core;
        private readonly CaromClient _client;
        private readonly string _path;
        private readonly Action<object> _tell;
        private ICaromSocket _socket;
        private int _attempt;
        private bool _renewing;
        private bool _distrusted;
        private bool _telling;
        private long _lastFrameMs;

        public SocketDriver(CaromClient client, string path, LinkCore core, Action<object> tell)
        {
            (_client, _path, _core, _tell) = (client, path, core, tell);
            _lastFrameMs = NowMs;
            client.Loop.Frame += Frame;
            client.Drivers.Add(this);
        }

        public bool IsForQueue => _core is QueueCore;
        public long BytesSent { get; private set; }
        public long BytesReceived { get; private set; }

        /// <summary>The last thing that went wrong with a socket, to explain a wait that ran out.</summary>
        public string Trouble { get; private set; } = "it has not answered";

        private long NowMs => _client.Loop.NowMs;

        /// <summary>The error that a game gets for a Bye after which the client must not reconnect.</summary>
        public static CaromException ErrorFor(Bye bye) => new(
            bye.Reason switch
            {
                ByeReason.Replaced => "replaced",
                ByeReason.BadToken => "bad_token",
                ByeReason.Forbidden => "forbidden",
                ByeReason.NotFound => "not_found",
                ByeReason.UpdateRequired => "update_required",
                ByeReason.LatencyTooHigh => "latency_too_high",
                ByeReason.BadDeck => "bad_deck",
                _ => "bad_frame",
            },
            bye.Message)
        {
            LowestBuild = bye.Reason == ByeReason.UpdateRequired && bye.Figure != 0 ? bye.Figure : (int?)null,
            RttMs = bye.Reason == ByeReason.LatencyTooHigh ? bye.Figure : (int?)null,
        };

        /// <summary>
        /// Asks for a new socket, after reading this one's frames: one of them may forbid reconnecting.
        /// </summary>
        public void Distrust() => _distrusted = true;

        /// <summary>Leaves without a word from the server, and tells the game at once.</summary>
        public void Stop()
        {
            if (!_core.IsStopped) _core.Stop(new Bye());
            ExecuteRequests();
            Tell();
        }

        public void ExecuteRequests()
        {
            while (_core.Requests.Count > 0)
            {
                (RequestKind kind, int attempt, ClientFrame frame) = _core.Requests.Dequeue();
                try
                {
                    Execute(kind, attempt, frame);
                }
                catch (Exception error)
                {
                    Lose(error.Message);
                }
            }
        }

        private void Frame()
        {
            _distrusted |= NowMs - _lastFrameMs >= Limits.SilenceMs;
            _lastFrameMs = NowMs;
            try
            {
                Read();
            }
            catch (Exception error)
            {
                Lose(error.Message);
            }
            if (_distrusted) _core.Reconnect(NowMs);
            _distrusted = false;
            _core.Tick(NowMs);
            ExecuteRequests();
            Tell();
        }

        private void Read()
        {
            if (_socket is not ICaromSocket socket) return;
            // Read first, so that every frame which came before the close is taken below.
            string closeReason = socket.CloseReason;
            if (!_core.IsOpen && socket.HasOpened) _core.Opened(NowMs, _attempt);
            for (int taken = 0; _core.IsOpen && _socket == socket; taken++)
            {
                if (taken == Limits.QueuedFrames) return;
                if (socket.Receive() is not byte[] bytes) break;
                BytesReceived += bytes.Length;
                if (Parse(bytes) is ServerFrame frame) _core.Received(NowMs, _attempt, frame);
                // A Pong leaves before the game's callbacks can delay it.
                ExecuteRequests();
            }
            if (closeReason != null && _socket == socket) Lose(closeReason);
        }

        private ServerFrame Parse(byte[] bytes)
        {
            try
            {
                return Codec.Decode(bytes, new ServerFrame());
            }
            catch (InvalidDataException error)
            {
                // The core treats a frame that cannot be decoded like a lost one, and recovers.
                Trouble = error.Message;
                return null;
            }
        }

        private void Execute(RequestKind kind, int attempt, ClientFrame frame)
        {
            switch (kind)
            {
                case RequestKind.Connect:
                    _attempt = attempt;
                    _socket = _client.Routes.OpenSocket(_path);
                    break;
                case RequestKind.Send when _socket != null:
                    byte[] bytes = Codec.Encode(frame);
                    BytesSent += bytes.Length;
                    _socket.Send(bytes);
                    break;
                case RequestKind.Close: DropSocket(); break;
                case RequestKind.RenewToken when !_renewing: Renew(); break;
            }
        }

        private void Lose(string reason)
        {
            Trouble = reason;
            DropSocket();
            _core.Closed(NowMs, _attempt);
        }

        private void DropSocket()
        {
            ICaromSocket socket = _socket;
            _socket = null;
            try
            {
                socket?.Dispose();
            }
            catch (Exception error)
            {
                Trouble = error.Message;
            }
        }

        private async void Renew()
        {
            _renewing = true;
            try
            {
                await _client.Account.RenewAsync(_core.Token, CancellationToken.None);
                _core.Renewed(NowMs, _client.Account.Token);
            }
            catch (CaromException error) when (error.Code is "signed_out" or "forbidden")
            {
                _core.RenewalRefused(error.Message);
            }
            catch (Exception error)
            {
                // The core asks again.
                Trouble = error.Message;
            }
            _renewing = false;
        }

        private void Tell()
        {
            if (_telling) return;
            _telling = true;
            try
            {
                // Only the notices queued so far, or a callback that answers each failure with a failing command would
                // spin.
                for (int left = _core.Notices.Count; left > 0; left--) _tell(_core.Notices.Dequeue());
            }
            finally
            {
                _telling = false;
            }
            if (!_core.IsStopped || _core.Notices.Count > 0) return;
            _client.Loop.Frame -= Frame;
            _client.Drivers.Remove(this);
        }
    }
}
