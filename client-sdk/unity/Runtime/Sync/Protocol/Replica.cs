using System;
using System.Collections.Generic;
using Carom.Wire;

namespace Carom.Protocol
{
    /// <summary>The client's copy of its view, options and status, and whether it has fallen behind.</summary>
    internal sealed class Replica
    {
        private readonly Queue<object> _notices;
        // Null at first, and from a wrong hash until a whole view has come.
        private MatchView _view;
        private int _mismatchRevision;
        // The hashes that the server gave for the view at Revision, once there has been a view.
        private (uint View, uint? Extended)? _serverHashes;
        // The highest revision that any frame on this socket has shown the server to have reached.
        private int _serverRevision;
        private int _serverSerial;

        public Replica(Queue<object> notices) => _notices = notices;

        public MatchView View => _view;
        public int Revision { get; private set; }
        public int? Seat { get; private set; }
        public SeatOptions Options { get; private set; }
        public MatchStatus Status { get; private set; } = new();
        public Outcome Outcome { get; private set; }

        /// <summary>Results taken since the outbox last looked, which name its commands.</summary>
        public List<StepResult> Taken { get; } = new();

        /// <summary>Whether a whole view has jumped over results since the outbox last looked.</summary>
        public bool SkippedResults { get; set; }

        public int? Since => _view == null ? null : Revision;

        public bool IsBehind => _view == null || Revision < _serverRevision || Status.Serial < _serverSerial;

        public Resync Resync() => new() { Since = Since, MismatchRevision = _mismatchRevision };

        public void NoteServerPosition(int revision, int statusSerial = 0)
        {
            _serverRevision = Math.Max(_serverRevision, revision);
            _serverSerial = Math.Max(_serverSerial, statusSerial);
        }

        public void ForgetSocket() => _serverRevision = _serverSerial = 0;

        /// <summary>
        /// Whether a new socket's first snapshot is from a history that does not lead through the view that
        /// the game was last given. A whole view of a later revision shows nothing either way.
        /// </summary>
        public bool IsContradictedBy(Snapshot snapshot)
        {
            if (_serverHashes == null) return false;
            if (snapshot.Revision < Revision) return snapshot.ServerRevision < Revision;
            if (snapshot.Revision == Revision) return (snapshot.ViewHash, snapshot.ExtendedHash) != _serverHashes;
            return snapshot.Results.Count > 0 && Since == snapshot.Results[0].Revision - 1
                && _view.After(snapshot.Results[0]) == null;
        }

        /// <summary>Forgets the view, so that a whole one of any revision is taken next.</summary>
        public void Rewind(int to)
        {
            _notices.Enqueue(new Notice.Rewound { From = Revision, To = to });
            (_view, _serverHashes, Options, Revision, _mismatchRevision) = (null, null, null, 0, 0);
        }

        /// <summary>Moves on by this result if it is the next one.</summary>
        public void Step(StepResult result, bool wasMissed = false)
        {
            NoteServerPosition(result.Revision);
            if (Since != result.Revision - 1) return;
            _view = _view.After(result);
            if (_view == null)
            {
                Mismatch(result.Revision);
                return;
            }
            (Revision, _serverHashes, Options) = (result.Revision, (result.ViewHash, result.ExtendedHash), null);
            Outcome ??= result.Outcome;
            Taken.Add(result);
            _notices.Enqueue(
                new Notice.NewView { Revision = Revision, View = _view, Result = result, IsFromThePast = wasMissed });
        }

        /// <summary>Takes a snapshot's view, its results or both, and says whether the view is now the snapshot's.</summary>
        public bool CatchUp(Snapshot snapshot)
        {
            int revision = snapshot.Revision;
            if (revision < Revision) return false;
            NoteServerPosition(snapshot.ServerRevision);
            if (snapshot.StartsFromLastSeen) TakeLastSeen(snapshot);
            foreach (StepResult result in snapshot.Results) Step(result, wasMissed: true);
            if (Since == revision && !ViewHash.Fits(_view, snapshot.ViewHash, snapshot.ExtendedHash)) Mismatch(revision);
            if (Since != revision)
            {
                if (snapshot.View == null || snapshot.StartsFromLastSeen) return false;
                // Asking again would bring the same view, so it is reported and kept.
                if (!ViewHash.Fits(snapshot.View, snapshot.ViewHash, snapshot.ExtendedHash)) Mismatch(revision);
                _serverHashes = (snapshot.ViewHash, snapshot.ExtendedHash);
                ReplaceView(snapshot, revision);
            }
            Outcome ??= snapshot.Outcome;
            return true;
        }

        /// <summary>
        /// Keeps the newer options and status. A socket's <paramref name="first"/> are always the newest.
        /// </summary>
        public void Offer(SeatOptions options, MatchStatus status, bool first = false)
        {
            if (options != null)
            {
                NoteServerPosition(options.Revision);
                bool news = Options == null || options.SequenceId > Options.SequenceId
                    || (first && !Codec.Alike(options, Options));
                if (news && Since == options.Revision) _notices.Enqueue(Options = options);
            }
            if (status != null && (status.Serial > Status.Serial || (first && !Codec.Alike(status, Status))))
            {
                _notices.Enqueue(Status = status);
            }
        }

        private void TakeLastSeen(Snapshot snapshot)
        {
            int seen = snapshot.Results[0].Revision - 1;
            // Going back to that view would report results twice.
            if (seen < Revision || Since == seen) return;
            uint? extended = snapshot.ExtendedHash == null ? null : ViewHash.Extended(snapshot.View);
            _serverHashes = (ViewHash.Of(snapshot.View), extended);
            ReplaceView(snapshot, seen);
        }

        private void ReplaceView(Snapshot snapshot, int revision)
        {
            SkippedResults = revision > Revision;
            (Seat, Revision, Options, _view, _mismatchRevision) = (snapshot.Seat, revision, null, snapshot.View, 0);
            _notices.Enqueue(
                new Notice.NewView { Revision = revision, View = _view, IsFromThePast = snapshot.StartsFromLastSeen });
        }

        private void Mismatch(int revision)
        {
            (_view, _mismatchRevision) = (null, revision);
            _notices.Enqueue(new Notice.Mismatch { Revision = revision });
        }
    }
}
