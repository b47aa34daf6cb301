using System;
using System.Collections.Generic;
using Carom.Wire;

namespace Carom.Protocol
{
    /// <summary>
    /// Keeps one socket alive: connecting, pacing, renewing the token and answering pings. Like all in
    /// this namespace it has no I/O or clock, and follows the scripts in protocol/conversations.
    /// </summary>
    internal abstract class LinkCore
    {
        private readonly Hello _hello;
        private Phase _phase;
        private Repeat _greeting;
        private long _phaseEndsMs;
        private long _triedMs;
        // When the link went down; null while a socket is known to work.
        private long? _downSinceMs;
        private bool _tokenExpired;

        protected LinkCore(Hello hello) => _hello = hello;

        private enum Phase
        {
            Resting,
            Renewing,
            Opening,
            Open,
            Stopped,
        }

        public Queue<(RequestKind Kind, int Attempt, ClientFrame Frame)> Requests { get; } = new();

        /// <summary>Messages and <see cref="Notice"/>s, in the order in which the game should learn of them.</summary>
        public Queue<object> Notices { get; } = new();

        public ServerClock Clock { get; } = new();
        public string Token => _hello.Token;
        public bool IsOpen => _phase == Phase.Open;
        public bool IsStopped => _phase == Phase.Stopped;
        public bool IsWelcome => IsOpen && _downSinceMs == null;

        /// <summary>The revision that the client holds, if any.</summary>
        protected virtual int? Since => null;

        private bool HasSocket => _phase is Phase.Opening or Phase.Open;

        public void Tick(long nowMs)
        {
            if ((HasSocket || _phase == Phase.Renewing) && nowMs >= _phaseEndsMs)
            {
                NoticeSleep(nowMs);
                DropAndRetry(nowMs, ByeReason.None);
            }
            Advance(nowMs);
        }

        public void Opened(long nowMs, int attempt)
        {
            if (_phase == Phase.Opening && attempt == _hello.Attempt)
            {
                (_phase, _phaseEndsMs, _greeting) = (Phase.Open, nowMs + Limits.SilenceMs, default);
                Clock.MarkStale();
            }
            Tick(nowMs);
        }

        public void Received(long nowMs, int attempt, ServerFrame frame)
        {
            if (IsOpen && attempt == _hello.Attempt)
            {
                _phaseEndsMs = nowMs + Limits.SilenceMs;
                Sort(nowMs, frame.Kind);
            }
            Tick(nowMs);
        }

        public void Closed(long nowMs, int attempt)
        {
            if (HasSocket && attempt == _hello.Attempt) WaitToReconnect(nowMs, ByeReason.None);
            Tick(nowMs);
        }

        public void Renewed(long nowMs, string token)
        {
            if (_phase is Phase.Renewing or Phase.Resting)
            {
                (_hello.Token, _tokenExpired, _phase, _phaseEndsMs) = (token, false, Phase.Resting, nowMs);
            }
            Tick(nowMs);
        }

        public void RenewalRefused(string message)
        {
            if (_phase is Phase.Renewing or Phase.Resting)
            {
                Stop(new Bye { Reason = ByeReason.BadToken, Message = message });
            }
        }

        /// <summary>Closes the socket and opens a new one, at the eager pace.</summary>
        public virtual void Reconnect(long nowMs)
        {
            if (IsStopped) return;
            _downSinceMs = nowMs;
            DropAndRetry(nowMs, ByeReason.None);
            Advance(nowMs);
        }

        /// <summary>Stops for good; <paramref name="last"/> is the last notice.</summary>
        public virtual void Stop(object last)
        {
            CloseSocket();
            _phase = Phase.Stopped;
            Notices.Enqueue(last);
        }

        public void Send(ClientFrame frame) => Requests.Enqueue((RequestKind.Send, _hello.Attempt, frame));

        protected abstract void HandleMessage(long nowMs, object message);

        /// <summary>Sends whatever is due besides Hello.</summary>
        protected abstract void SendDue(long nowMs);

        /// <summary>An open socket is gone, and another will be tried.</summary>
        protected virtual void Lost(ByeReason reason) { }

        /// <summary>The server has answered this socket's Hello.</summary>
        protected void Welcome() => _downSinceMs = null;

        protected void DropAndRetry(long nowMs, ByeReason reason)
        {
            CloseSocket();
            WaitToReconnect(nowMs, reason);
        }

        private static bool MeansStayAway(ByeReason reason) => reason is ByeReason.Replaced or ByeReason.BadToken
            or ByeReason.Forbidden or ByeReason.NotFound or ByeReason.UpdateRequired or ByeReason.BadFrame
            or ByeReason.LeftQueue or ByeReason.LatencyTooHigh or ByeReason.BadDeck;

        private void Sort(long nowMs, object message)
        {
            if (message is Bye bye)
            {
                _tokenExpired = bye.Reason == ByeReason.TokenExpired;
                if (MeansStayAway(bye.Reason)) Stop(bye);
                else DropAndRetry(nowMs, bye.Reason);
                return;
            }
            if (message is Ping ping)
            {
                Send(new ClientFrame { Pong = new Pong { Nonce = ping.Nonce } });
                Clock.Observe(nowMs, ping.ServerTimestamp);
                if (ping.RttMs > 0) Clock.RttMs = ping.RttMs;
            }
            HandleMessage(nowMs, message);
        }

        private void Advance(long nowMs)
        {
            if (_phase == Phase.Resting && nowMs >= _phaseEndsMs) TryAgain(nowMs);
            if (IsOpen && !IsWelcome && _greeting.Fire(nowMs, Clock.RttMs))
            {
                Hello hello = Codec.Decode(Codec.Encode(_hello), new Hello());
                hello.Since = Since;
                Send(new ClientFrame { Hello = hello });
            }
            SendDue(nowMs);
        }

        private void TryAgain(long nowMs)
        {
            NoticeSleep(nowMs);
            _downSinceMs ??= nowMs;
            _triedMs = nowMs;
            _phaseEndsMs = nowMs + (IsEager(nowMs) ? Limits.EagerOpenMs : Limits.SilenceMs);
            _phase = _tokenExpired ? Phase.Renewing : Phase.Opening;
            Requests.Enqueue(
                _tokenExpired ? (RequestKind.RenewToken, 0, null) : (RequestKind.Connect, ++_hello.Attempt, null));
        }

        private void CloseSocket()
        {
            if (HasSocket) Requests.Enqueue((RequestKind.Close, _hello.Attempt, null));
        }

        private void WaitToReconnect(long nowMs, ByeReason reason)
        {
            bool wasOpen = IsOpen;
            _downSinceMs ??= nowMs;
            long gapMs = IsEager(nowMs)
                ? Limits.EagerGapMs
                : Limits.PatientGapMs + (long)(_hello.InstanceId % Limits.PatientGapMs);
            (_phase, _phaseEndsMs) = (Phase.Resting, Math.Max(nowMs, _triedMs + gapMs));
            if (wasOpen) Lost(reason);
        }

        // A wake-up this late means that the app was suspended, which is no reason to retry more slowly.
        private void NoticeSleep(long nowMs)
        {
            if (nowMs >= _phaseEndsMs + Limits.SilenceMs) _downSinceMs = nowMs;
        }

        private bool IsEager(long nowMs) => _downSinceMs == null || nowMs < _downSinceMs + Limits.EagerForMs;
    }
}
