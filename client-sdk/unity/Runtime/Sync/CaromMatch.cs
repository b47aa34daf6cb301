using System;
using System.Collections.Generic;
using Carom.Protocol;
using Carom.Wire;

namespace Carom
{
    /// <summary>
    /// A match that the player is in or is watching. Subscribe, call <see cref="Ready"/>, and dispose
    /// of it when done. It reconnects by itself, and tells nothing twice.
    /// </summary>
    public sealed partial class CaromMatch : IDisposable
    {
        private static readonly SeatOptions NoOptions = new();

        private readonly CaromClient _client;
        private readonly MatchCore _core;
        private readonly SocketDriver _driver;
        // Until Ready: the view that the player of a slow match last saw, and each one since. Otherwise empty.
        private readonly List<Notice.NewView> _unseen = new();
        private MatchDiagnostics _counts;
        private bool _ready;

        internal CaromMatch(CaromClient client, string id, Hello hello)
        {
            (_client, Id, IsWatching) = (client, id, hello.Watch);
            _core = new MatchCore(hello);
            _driver = new SocketDriver(client, $"matches/{Routes.Segment(id)}/socket", _core, Take);
        }

        /// <summary>An entity came into the view.</summary>
        public event Action<GameEntity> EntityAdded;

        /// <summary>An entity changed: as it was, and as it is.</summary>
        public event Action<GameEntity, GameEntity> EntityChanged;

        /// <summary>An entity left the view.</summary>
        public event Action<GameEntity> EntityRemoved;

        /// <summary>
        /// Something happened. After a long absence from a live match, events are left out and the view jumps.
        /// </summary>
        public event Action<GameEvent> EventHappened;

        /// <summary>
        /// <see cref="View"/> is new, and the four events above have been raised. The result is null for a jump.
        /// </summary>
        public event Action<StepResult> ViewChanged;

        /// <summary>
        /// The server has lost results or commands that it had reported, as when its database fails over to a
        /// replica that was behind. Each open command that it lacks now fails, and the view then jumps to the
        /// server's. The argument is the view that no longer stands.
        /// </summary>
        public event Action<MatchView> Rewound;

        /// <summary>What the seat may do has changed.</summary>
        public event Action<SeatOptions> OptionsChanged;

        /// <summary>A clock was set, or a seat came, went or ended its turn.</summary>
        public event Action<MatchStatus> StatusChanged;

        /// <summary>The link was lost, mended or closed.</summary>
        public event Action<MatchConnection> ConnectionChanged;

        /// <summary>Another seat sent an emote, or offers a rematch.</summary>
        public event Action<SeatSignal> SignalReceived;

        /// <summary>The match is over, and every command is done.</summary>
        public event Action<Outcome> Ended;

        /// <summary>The match's id.</summary>
        public string Id { get; }

        /// <summary>The player's seat, from 0; null for a spectator.</summary>
        public int? Seat => _core.Replica.Seat;

        /// <summary>What is fixed for the whole match.</summary>
        public PreSyncConfig Config { get; private set; }

        /// <summary>The cards and names that the view's indexes stand for.</summary>
        public Catalogue Catalogue { get; internal set; }

        /// <summary>All that this seat may know. A view never changes; each result brings a new one.</summary>
        public MatchView View { get; private set; } = MatchView.Empty;

        /// <summary>What the game may offer the player now. Never null; empty for a spectator.</summary>
        public SeatOptions Options { get; private set; } = NoOptions;

        /// <summary>Clocks, and who is here.</summary>
        public MatchStatus Status { get; private set; } = new();

        /// <summary>How it ended; null until then.</summary>
        public Outcome Outcome { get; private set; }

        /// <summary>Where the link stands.</summary>
        public MatchConnection Connection { get; private set; }

        /// <summary>
        /// Why the server sent this client away, such as "replaced" by another device; otherwise null.
        /// </summary>
        public CaromException Error { get; private set; }

        /// <summary>
        /// Whether the player's seat is out of the match. The player may watch on, or dispose of it and start another.
        /// </summary>
        public bool IsEliminated => Seat is int seat && seat < View.Seats.Count && View.Seats[seat].Eliminated;

        /// <summary>
        /// In a match of two, whether the other seat is connected. False for a spectator, and with any other number of
        /// seats: read <see cref="Status"/> there.
        /// </summary>
        public bool IsOpponentPresent => Seat is int seat && Status.Seats.Count == 2 && Status.Seats[1 - seat].Present;

        /// <summary>
        /// Of this turn, window or choice, before reserves, by the server's clock; null while no clock is set.
        /// </summary>
        public TimeSpan? TimeLeft => Status.Deadline == 0 || Status.Paused || Outcome != null
            ? null
            : TimeSpan.FromMilliseconds(Math.Max(0, Status.Deadline - Math.Max(ServerTime, Status.ClockStarts)));

        /// <summary>The link in figures.</summary>
        public MatchDiagnostics Diagnostics
        {
            get
            {
                MatchDiagnostics now = _counts;
                now.RttMs = _core.Clock.RttMs;
                now.ClockOffsetMs = ServerTime - DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();
                now.Resends = _core.Outbox.Resends;
                now.BytesSent = _driver.BytesSent;
                now.BytesReceived = _driver.BytesReceived;
                now.ViewHash = ViewHash.Of(View);
                return now;
            }
        }

        internal bool IsWatching { get; }
        internal bool HasJoined { get; private set; }
        internal string Trouble => _driver.Trouble;
        internal GameCallbacks Callbacks => Loop.Callbacks;

        /// <summary>The view that <see cref="Ready"/> begins with; after that, the present one.</summary>
        internal MatchView FirstView => _unseen.Count > 0 ? _unseen[0].View : View;

        /// <summary>Whether the view that is being announced is one that the player missed.</summary>
        internal bool IsCatchingUp { get; private set; }

        /// <summary>Calls that wait to be given this match.</summary>
        internal int Joiners { get; set; }

        private MainLoop Loop => _client.Loop;
        private long ServerTime => _core.Clock.ServerTime(Loop.NowMs);

        /// <summary>
        /// Says that the scene is loaded, so that the first clock may start. No event is raised before
        /// this; it raises them at once for all that is already there, beginning with each entity. In a slow
        /// match it begins with the view that the player last saw, and goes through every result since.
        /// </summary>
        public void Ready()
        {
            Loop.CheckUsable();
            if (_ready) return;
            _ready = true;
            _core.Ready(Loop.NowMs);
            _driver.ExecuteRequests();
            if (_unseen.Count > 0) AnnounceUnseen();
            else AnnounceView(MatchView.Empty, null, wasMissed: false);
            Announce(OptionsChanged, Options);
            Announce(StatusChanged, Status);
            if (Outcome != null) Announce(Ended, Outcome);
            Announce(ConnectionChanged, Connection);
        }

        /// <summary>Closes the link and drops every subscription. It does not concede: the player may rejoin.</summary>
        public void Dispose()
        {
            (EntityAdded, EntityChanged, EntityRemoved, EventHappened, ViewChanged) = (null, null, null, null, null);
            (OptionsChanged, StatusChanged, ConnectionChanged, SignalReceived, Ended) = (null, null, null, null, null);
            Rewound = null;
            _client.Forget(this);
            _driver.Stop();
        }

        private void Take(object notice)
        {
            switch (notice)
            {
                case PreSyncConfig config: Config = config; break;
                case Notice.NewView next:
                    MatchView before = View;
                    (View, Options) = (next.View, NoOptions);
                    if (_ready) AnnounceView(before, next.Result, next.IsFromThePast);
                    else if (_unseen.Count > 0 || next is { IsFromThePast: true, Result: null }) _unseen.Add(next);
                    break;
                case Notice.Rewound:
                    Options = NoOptions;
                    _unseen.Clear();
                    Announce(Rewound, View);
                    break;
                case SeatOptions options:
                    foreach (PlayOption play in options.PlaysList) play.WindowId = View.WindowId;
                    Announce(OptionsChanged, Options = options);
                    break;
                case MatchStatus status: Announce(StatusChanged, Status = status); break;
                case Notice.Progress progress: progress.Handle.Take(progress); break;
                case Notice.Mismatch: _counts.ViewMismatches++; break;
                case Notice.Presence presence:
                    HasJoined = true;
                    if (!presence.Joined) _counts.Reconnects++;
                    Announce(
                        ConnectionChanged, Connection = presence.Joined ? MatchConnection.Connected : MatchConnection.Reconnecting);
                    break;
                case SeatSignal signal: TakeSignal(signal); break;
                case PlayPreview preview: _preview = preview; break;
                case Paired paired: _rematch = paired; break;
                case Outcome outcome: Announce(Ended, Outcome = outcome); break;
                case Bye bye:
                    if (bye.Reason is not (ByeReason.None or ByeReason.MatchOver)) Error = SocketDriver.ErrorFor(bye);
                    _client.Forget(this);
                    Announce(ConnectionChanged, Connection = MatchConnection.Closed);
                    break;
            }
        }

        private void AnnounceUnseen()
        {
            (Notice.NewView[] views, SeatOptions options) = (_unseen.ToArray(), Options);
            _unseen.Clear();
            (View, Options) = (MatchView.Empty, NoOptions);
            foreach (Notice.NewView next in views)
            {
                MatchView before = View;
                View = next.View;
                AnnounceView(before, next.Result, wasMissed: true);
            }
            Options = options;
        }

        private void AnnounceView(MatchView before, StepResult result, bool wasMissed)
        {
            IsCatchingUp = wasMissed;
            for (int i = 0; i < result?.Events.Count; i++) Announce(EventHappened, result.Events[i]);
            Callbacks.RaiseDifferences(before, View, () => (EntityAdded, EntityChanged, EntityRemoved));
            Announce(ViewChanged, result);
        }

        private void Announce<T>(Action<T> handlers, T argument)
        {
            if (_ready) Callbacks.Raise(handlers, argument);
        }
    }
}
