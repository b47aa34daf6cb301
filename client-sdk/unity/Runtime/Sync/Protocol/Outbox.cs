using System;
using System.Collections.Generic;
using Carom.Wire;

namespace Carom.Protocol
{
    /// <summary>The seat's commands, from their submission to their end.</summary>
    internal sealed class Outbox
    {
        private readonly List<Entry> _entries = new();
        private readonly LinkCore _link;
        private int _nextSequenceId;
        // The highest sequence id that the server has reported as stored, or 0.
        private int _lastStored;

        public Outbox(LinkCore link) => _link = link;

        public int Resends { get; private set; }

        /// <summary>Whether a command is not yet stored, so that the options do not take it into account.</summary>
        public bool IsBusy => _entries.Exists(entry => entry.State != CommandState.Planned);

        public void Submit(CommandHandle handle, int turn, int window, CommandAction action, bool over)
        {
            var entry = new Entry { Handle = handle, Turn = turn, Window = window, Action = action };
            if (over) Fail(entry, RefusalCode.MatchOver);
            else if (_entries.Count == Limits.OpenCommands) Fail(entry, RefusalCode.TooManyCommands);
            else _entries.Add(entry);
        }

        /// <summary>Sends what is due. A command gets its sequence id only here, after a snapshot.</summary>
        public void SendDue(long nowMs)
        {
            int inFlight = 0;
            foreach (Entry entry in _entries) inFlight += entry.IsInFlight ? 1 : 0;
            foreach (Entry entry in _entries)
            {
                if (!entry.WasSent && inFlight < Limits.CommandsInFlight)
                {
                    (entry.WasSent, entry.SequenceId) = (true, _nextSequenceId++);
                    inFlight++;
                }
                bool waitedInFull = entry.Repeat.DueMs > 0;
                if (!(entry.IsInFlight || entry.InDoubt) || !entry.Repeat.Fire(nowMs, _link.Clock.RttMs)) continue;
                entry.Hurried &= !waitedInFull;
                if (entry.Frame != null) Resends++;
                long stamp = _link.Clock.ServerTime(nowMs);
                var command = new Command
                {
                    SequenceId = entry.SequenceId,
                    ClientTimestamp = stamp,
                    Turn = entry.Turn,
                    Window = entry.Window,
                    Action = entry.Action,
                };
                _link.Send(entry.Frame = new ClientFrame { Command = command });
            }
        }

        /// <summary>Continues from the sequence id that a socket's first snapshot gives.</summary>
        public void Resume(int nextSequenceId)
        {
            if (_entries.Find(entry => entry.IsInFlight)?.SequenceId > nextSequenceId)
            {
                FailFrom(0, RefusalCode.SequenceConflict);
            }
            if (!_entries.Exists(entry => entry.IsInFlight)) _nextSequenceId = nextSequenceId;
            foreach (Entry entry in _entries) entry.Repeat = default;
        }

        public void NoteStored(int sequenceId) => _lastStored = Math.Max(_lastStored, sequenceId);

        /// <summary>Whether a server that expects this sequence id next has lost a command that was stored.</summary>
        public bool IsContradictedBy(int nextSequenceId) => _lastStored > 0 && _lastStored >= nextSequenceId;

        /// <summary>
        /// Fails each command that a server which went back does not hold. Sending one again would play it
        /// in a position that the player did not choose it for.
        /// </summary>
        public void Rewind(int nextSequenceId)
        {
            foreach (Entry entry in _entries.FindAll(entry => !entry.WasSent || entry.SequenceId >= nextSequenceId))
            {
                Fail(entry, RefusalCode.SequenceConflict);
            }
            (_nextSequenceId, _lastStored) = (nextSequenceId, Math.Min(_lastStored, nextSequenceId - 1));
        }

        /// <summary>
        /// Results were skipped, so each command that was sent may have run, unless it is still planned.
        /// </summary>
        public void MarkInDoubt(SeatOptions options)
        {
            foreach (Entry entry in _entries.FindAll(entry => entry.WasSent))
            {
                entry.InDoubt = options == null
                    || !options.PlanList.Exists(play => play.SequenceId == entry.SequenceId);
                entry.Repeat = default;
            }
        }

        public void Acked(long nowMs, Ack ack) =>
            Answered(ack.SequenceId, ack)?.Repeat.Postpone(nowMs, _link.Clock.RttMs);

        public void Planned(int sequenceId)
        {
            NoteStored(sequenceId);
            if (Answered(sequenceId) is not Entry entry) return;
            if (entry.Action.Cancel is Cancel cancel)
            {
                Settle(cancel.SequenceId, new Notice.Progress { State = CommandState.Cancelled });
                Settle(sequenceId, new Notice.Progress { State = CommandState.Resolved });
            }
            else if (entry.Action.StandingPass != null)
            {
                Settle(sequenceId, new Notice.Progress { State = CommandState.Resolved });
            }
            else if (entry.State != CommandState.Planned)
            {
                Tell(entry, new Notice.Progress { State = CommandState.Planned });
            }
        }

        public void Resolved(Resolved resolved, int revision)
        {
            CommandState state = resolved.Fizzled ? CommandState.Fizzled : CommandState.Resolved;
            Settle(resolved.SequenceId, new Notice.Progress { State = state, Revision = revision });
        }

        public void Rejected(Rejected rejected) =>
            Settle(rejected.SequenceId, new Notice.Progress { State = CommandState.Rejected, Rejected = rejected });

        /// <summary>Brings forward the next send of a command that the server says it lacks.</summary>
        public void Hurry(int sequenceId)
        {
            if (Find(sequenceId) is not { State: CommandState.Sending, Hurried: false } entry) return;
            entry.Hurried = true;
            entry.Repeat.Hurry();
        }

        /// <summary>
        /// Fails a command and those after it, and says whether the server may be holding any of those.
        /// </summary>
        public bool RefusedForGood(Refused refused)
        {
            if (Find(refused.SequenceId) is not { State: CommandState.Sending } entry) return false;
            // A refused sequence id is used again, so a late copy of the refusal must not fail the new command.
            if (refused.Code == RefusalCode.TooLarge && Codec.Encode(entry.Frame).Length <= refused.Limit) return false;
            if (refused.Code == RefusalCode.TooManyCommands && entry.Action.Kind is EndTurn or Answer or Concede)
            {
                return false;
            }
            int index = _entries.IndexOf(entry);
            bool moreWereSent = _entries.FindLastIndex(later => later.IsInFlight) > index;
            FailFrom(index, refused.Code);
            _nextSequenceId = refused.SequenceId;
            return moreWereSent;
        }

        /// <summary>Fails each command from this place on that is not known to be stored.</summary>
        public void FailFrom(int index, RefusalCode code)
        {
            while (index < _entries.Count)
            {
                if (_entries[index].State == CommandState.Planned) index++;
                else Fail(_entries[index], code);
            }
        }

        /// <summary>Ends every remaining command, when no more answers will come.</summary>
        public void Close(bool sawTheEnd)
        {
            foreach (Entry entry in _entries.ToArray())
            {
                if (!entry.WasSent || (sawTheEnd && !entry.InDoubt)) Fail(entry, RefusalCode.MatchOver);
                else Tell(entry, new Notice.Progress { State = CommandState.Unknown });
            }
        }

        private void Fail(Entry entry, RefusalCode code) =>
            Tell(entry, new Notice.Progress { State = CommandState.Failed, Refusal = code });

        private void Settle(int sequenceId, Notice.Progress end)
        {
            NoteStored(sequenceId);
            if (Answered(sequenceId) is Entry entry) Tell(entry, end);
        }

        // Any first answer shows that the command was received.
        private Entry Answered(int sequenceId, Ack ack = null)
        {
            Entry entry = Find(sequenceId);
            if (entry?.State == CommandState.Sending)
            {
                Tell(entry, new Notice.Progress { State = CommandState.Acked, Ack = ack });
            }
            return entry;
        }

        private void Tell(Entry entry, Notice.Progress progress)
        {
            (progress.Handle, progress.SequenceId, entry.State) = (entry.Handle, entry.SequenceId, progress.State);
            if (progress.State > CommandState.Planned) _entries.Remove(entry);
            _link.Notices.Enqueue(progress);
        }

        private Entry Find(int sequenceId) =>
            _entries.FindLast(entry => entry.WasSent && entry.SequenceId == sequenceId);

        private sealed class Entry
        {
            public CommandHandle Handle;
            public int Turn;
            public int Window;
            public CommandAction Action;
            public CommandState State;
            public bool WasSent;
            public int SequenceId;
            public ClientFrame Frame;
            public Repeat Repeat;

            // A missed result may have named the command, so it is repeated even after Planned.
            public bool InDoubt;

            // One Awaited brings the next send forward; a burst of them does no more.
            public bool Hurried;

            public bool IsInFlight => WasSent && State < CommandState.Planned;
        }
    }
}
