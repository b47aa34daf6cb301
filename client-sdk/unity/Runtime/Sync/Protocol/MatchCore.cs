using Carom.Wire;

namespace Carom.Protocol
{
    /// <summary>One seat, or one spectator, for the length of a match. Its last notice is a Bye.</summary>
    internal sealed class MatchCore : LinkCore
    {
        private bool _hasConfig;
        private bool _joined;
        // Whether a snapshot on this socket has been compared with what earlier sockets reported.
        private bool _historyChecked;
        // Whether the server has gone back, and the game has not yet been given its view.
        private bool _isRewinding;
        private bool _ended;
        private bool _paired;
        private bool _loaded;
        private Repeat _ready;
        private Repeat _resync;

        public MatchCore(Hello hello) : base(hello)
        {
            Replica = new Replica(Notices);
            Outbox = new Outbox(this);
        }

        public Replica Replica { get; }
        public Outbox Outbox { get; }

        protected override int? Since => Replica.Since;

        /// <summary>
        /// Tells the server that the scene is loaded, and again if a server shows that it does not know.
        /// </summary>
        public void Ready(long nowMs)
        {
            _loaded = true;
            Tick(nowMs);
        }

        public void Submit(long nowMs, CommandHandle handle, int turn, int window, CommandAction action)
        {
            Outbox.Submit(handle, turn, window, action, _ended || IsStopped);
            Tick(nowMs);
        }

        /// <summary>Sends a signal or a request for a preview, if there is a link to send it on.</summary>
        public bool SendOnce(ClientFrame frame)
        {
            if (_joined) Send(frame);
            return _joined;
        }

        public override void Reconnect(long nowMs)
        {
            // After the end there is no second socket, and this one may still bring a rematch.
            if (!_ended) base.Reconnect(nowMs);
        }

        public override void Stop(object last)
        {
            _joined = false;
            Outbox.Close(sawTheEnd: false);
            base.Stop(last);
        }

        protected override void HandleMessage(long nowMs, object message)
        {
            switch (message)
            {
                case PreSyncConfig when !_hasConfig:
                    _hasConfig = true;
                    Notices.Enqueue(message);
                    break;
                // A view cannot be used without the config that names its ruleset. The next Hello brings both.
                case Snapshot snapshot when _hasConfig: TakeSnapshot(nowMs, snapshot); break;
                case Ping ping: Replica.NoteServerPosition(ping.Revision, ping.StatusSerial); break;
                // A status or an update that overtook the snapshot may be newer, so note how far the server is.
                case MatchStatus status when !_joined: Replica.NoteServerPosition(0, status.Serial); break;
                case Update update when !_joined: Replica.NoteServerPosition(update.Result?.Revision ?? 0); break;
                case not null when _joined: HandleInMatch(nowMs, message); break;
            }
        }

        protected override void SendDue(long nowMs)
        {
            bool playing = _joined && !_ended;
            if (_resync.FireIf(IsWelcome && !_ended && (!_joined || Replica.IsBehind), nowMs, Clock.RttMs))
            {
                Send(new ClientFrame { Resync = Replica.Resync() });
            }
            bool awaited = Replica.Seat is int seat && (uint)seat < Replica.Status.Seats.Count
                && !Replica.Status.Seats[seat].Ready;
            if (_ready.FireIf(playing && _loaded && awaited, nowMs, Clock.RttMs))
            {
                Send(new ClientFrame { Ready = new Ready() });
            }
            if (_joined) Outbox.SendDue(nowMs);
        }

        protected override void Lost(ByeReason reason)
        {
            if (_ended)
            {
                Stop(new Bye { Reason = ByeReason.MatchOver });
                return;
            }
            if (reason == ByeReason.SequenceConflict) Outbox.FailFrom(0, RefusalCode.SequenceConflict);
            Replica.ForgetSocket();
            _historyChecked = false;
            if (_joined) Notices.Enqueue(new Notice.Presence { Joined = _joined = false });
        }

        private void HandleInMatch(long nowMs, object message)
        {
            switch (message)
            {
                case MatchStatus status: Replica.Offer(null, status); break;
                case Update update:
                    if (update.Result != null) Replica.Step(update.Result);
                    Offer(update.Options, update.Status);
                    SettleCommands();
                    NoticeEnd();
                    break;
                case Ack ack: Outbox.Acked(nowMs, ack); break;
                // An answer about a revision that the view lacks is ignored, so that the game learns things in order.
                // The result will name the command, or else its repeat will bring the answer again.
                case Planned planned when planned.Options?.Revision > Replica.Revision:
                    Replica.NoteServerPosition(planned.Options.Revision);
                    break;
                case Resolved resolved when resolved.Revision > Replica.Revision:
                    Replica.NoteServerPosition(resolved.Revision);
                    break;
                case Planned planned:
                    Offer(planned.Options, null);
                    Outbox.Planned(planned.SequenceId);
                    break;
                case Resolved resolved: Outbox.Resolved(resolved, resolved.Revision); break;
                case Rejected rejected: Outbox.Rejected(rejected); break;
                case Awaited awaited: Outbox.Hurry(awaited.SequenceId); break;
                case Refused refused when refused.SequenceId != 0: TakeRefusal(nowMs, refused); break;
                case Refused or SeatSignal or PlayPreview: Notices.Enqueue(message); break;
                case Paired when !_paired:
                    _paired = true;
                    Notices.Enqueue(message);
                    break;
            }
        }

        private void TakeSnapshot(long nowMs, Snapshot snapshot)
        {
            Clock.Observe(nowMs, snapshot.ServerTimestamp);
            CheckHistory(snapshot);
            bool isLastPage = snapshot.ResultsLeft == 0;
            // Another Hello would bring these missed results again, so Resync asks for what is lacking.
            if (!isLastPage || snapshot.StartsFromLastSeen) Welcome();
            int since = Replica.Since ?? -1;
            bool caughtUp = Replica.CatchUp(snapshot) && isLastPage, first = caughtUp && !_joined;
            if (!isLastPage && Replica.Since > since) _resync = default;
            if (caughtUp) Offer(snapshot.Options, snapshot.Status, first);
            SettleCommands();
            if (first)
            {
                Welcome();
                // What was submitted meanwhile was chosen from the lost view too.
                if (_isRewinding) Outbox.Rewind(snapshot.NextSequenceId);
                _isRewinding = false;
                if (Replica.Outcome == null) Outbox.Resume(snapshot.NextSequenceId);
                Notices.Enqueue(new Notice.Presence { Joined = _joined = true });
            }
            NoticeEnd();
        }

        // Goes back if the server has lost something that it reported on an earlier socket. Only a socket's first
        // snapshot can show that: a server closes its sockets before it goes back, so a later one was merely delayed.
        private void CheckHistory(Snapshot snapshot)
        {
            if (_historyChecked) return;
            _historyChecked = true;
            if (!Replica.IsContradictedBy(snapshot) && !Outbox.IsContradictedBy(snapshot.NextSequenceId)) return;
            _isRewinding = true;
            Replica.Rewind(snapshot.ServerRevision);
            Outbox.Rewind(snapshot.NextSequenceId);
        }

        private void Offer(SeatOptions options, MatchStatus status, bool first = false)
        {
            if (options != null) Outbox.NoteStored(options.SequenceId);
            Replica.Offer(options, status, first);
        }

        private void SettleCommands()
        {
            foreach (StepResult result in Replica.Taken)
            {
                foreach (Resolved resolved in result.Commands) Outbox.Resolved(resolved, result.Revision);
            }
            if (Replica.SkippedResults) Outbox.MarkInDoubt(Replica.Options);
            Replica.Taken.Clear();
            Replica.SkippedResults = false;
        }

        private void NoticeEnd()
        {
            if (_ended || Replica.Outcome == null) return;
            _ended = true;
            Outbox.Close(sawTheEnd: true);
            Notices.Enqueue(Replica.Outcome);
        }

        private void TakeRefusal(long nowMs, Refused refused)
        {
            switch (refused.Code)
            {
                case RefusalCode.SequenceConflict: DropAndRetry(nowMs, ByeReason.SequenceConflict); break;
                case RefusalCode.ClockSkew:
                    Clock.MarkStale();
                    Clock.Observe(nowMs, refused.ServerTimestamp);
                    Outbox.Hurry(refused.SequenceId);
                    break;
                case RefusalCode.TooLarge or RefusalCode.TooManyCommands or RefusalCode.UnexpectedFrame:
                    // A later command that the server holds would run once the gap is filled, although
                    // the game was told that it failed. The server drops held commands when their socket closes.
                    if (Outbox.RefusedForGood(refused)) DropAndRetry(nowMs, ByeReason.None);
                    break;
                // The last result is lost or late, and may name the command.
                case RefusalCode.MatchOver: Replica.NoteServerPosition(Replica.Revision + 1); break;
            }
        }
    }
}
