using System;
using System.Threading;
using System.Threading.Tasks;
using Carom.Protocol;
using Carom.Wire;

namespace Carom
{
    // What a seat sends: commands, which count once, and signals and previews, which may be lost.
    public sealed partial class CaromMatch
    {
        private PlayPreview _preview;
        private int _newestPreviewId;
        private long _nextPreviewMs;
        private Paired _rematch;
        private bool _rematchOffered;

        /// <summary>
        /// Whether the match waits for this seat, and <see cref="Options"/> take all of its commands into account.
        /// </summary>
        public bool CanMove =>
            Connection == MatchConnection.Connected && Outcome == null && (Options.CanEndTurn || Options.Choice != null)
                && !_core.Outbox.IsBusy;

        private bool IsOver => Outcome != null || Connection == MatchConnection.Closed;

        /// <summary>
        /// Waits until <see cref="CanMove"/> and gives true, or until the match is over or closed and gives false.
        /// </summary>
        public async Task<bool> NextMoveAsync(CancellationToken cancellation = default)
        {
            if (!IsOver) await Loop.Until(() => IsOver || CanMove, cancellation);
            return !IsOver;
        }

        /// <summary>Plays a card, or uses an ability.</summary>
        /// <param name="option">One of <see cref="SeatOptions.Plays"/>.</param>
        /// <param name="target">One of the option's targets, if it lists any.</param>
        /// <param name="lane">One of the option's lanes, if it lists any.</param>
        /// <param name="aim">As the option's <see cref="PlayOption.Aim"/> asks.</param>
        /// <param name="endTurn">Also ends the turn, unless the play is rejected.</param>
        public CommandHandle Play(
            PlayOption option, int target = 0, int lane = 0, ArenaPoint aim = null, bool endTurn = false) =>
            Play(Draft(option, target, lane, aim), endTurn);

        /// <summary>Makes a play of any kind. It is rejected if the window of its option has closed.</summary>
        /// <param name="endTurn">Also passes, unless the play is rejected or closes the window by itself.</param>
        /// <exception cref="ArgumentException">The draft has more than eight targets.</exception>
        public CommandHandle Play(PlayDraft draft, bool endTurn = false)
        {
            PlayAction play = Describe(draft);
            play.EndTurn = endTurn;
            return Submit(new CommandAction { Play = play }, View.Turn, draft.Option.WindowId);
        }

        /// <summary>Takes back one of <see cref="SeatOptions.Plan"/>.</summary>
        public CommandHandle Cancel(PlannedPlay play) =>
            Submit(new CommandAction { Cancel = new Cancel { SequenceId = play.SequenceId } });

        /// <summary>Says that the seat has nothing more to do in this turn.</summary>
        public CommandHandle EndTurn() => Pass();

        /// <summary>Passes in the open window. In a game with no phases, that ends the turn.</summary>
        /// <param name="shown">
        /// The view on the screen, if that may be behind <see cref="View"/>. If its window has closed, the pass is
        /// rejected, and so cannot give up a window that the player has not seen.
        /// </param>
        public CommandHandle Pass(MatchView shown = null)
        {
            shown ??= View;
            return Submit(new CommandAction { EndTurn = new EndTurn() }, shown.Turn, shown.WindowId);
        }

        /// <summary>
        /// In a game with phases, has the server pass for the seat from now on, even while the player is away.
        /// <see cref="SeatOptions.StandingPass"/> shows what holds.
        /// </summary>
        public CommandHandle SetStandingPass(StandingPassKind kind) =>
            Submit(new CommandAction { StandingPass = new StandingPass { Kind = kind } });

        /// <summary>
        /// Answers <see cref="SeatOptions.Choice"/> with indexes into its candidates, in the player's order.
        /// </summary>
        public CommandHandle Answer(params int[] picks)
        {
            var answer = new Answer { Choice = Options.Choice?.Id ?? 0 };
            answer.Picks.AddRange(picks);
            return Submit(new CommandAction { Answer = answer });
        }

        /// <summary>Gives up the match, which may go on among the other seats.</summary>
        public CommandHandle Concede() => Submit(new CommandAction { Concede = new Concede() });

        /// <summary>
        /// Sends the other seats a word of the game's own. It is dropped if the link is down, or if they come too fast.
        /// </summary>
        public void Emote(string text) =>
            SendOnce(new ClientFrame { Signal = new SeatSignal { Kind = SignalKind.Emote, Text = text } });

        /// <summary>
        /// Asks where a play would go, judged from what this seat can see. Call it as often as the aim
        /// moves: it gives null for a request that a newer one overtook, or that was lost.
        /// </summary>
        public async Task<PlayPreview> PreviewAsync(
            PlayOption option, int target = 0, int lane = 0, ArenaPoint aim = null,
            CancellationToken cancellation = default) =>
            await PreviewAsync(Draft(option, target, lane, aim), cancellation);

        /// <summary>Asks where a play of any kind would go. It gives null as the other overload does.</summary>
        public async Task<PlayPreview> PreviewAsync(PlayDraft draft, CancellationToken cancellation = default)
        {
            var request = new PreviewRequest { Play = Describe(draft), Id = ++_newestPreviewId };
            if (Loop.NowMs < _nextPreviewMs)
            {
                await Loop.Until(() => request.Id != _newestPreviewId || Loop.NowMs >= _nextPreviewMs, cancellation);
            }
            if (request.Id != _newestPreviewId || !SendOnce(new ClientFrame { Preview = request })) return null;
            _nextPreviewMs = Loop.NowMs + Limits.PreviewGapMs;
            long giveUp = Loop.NowMs + Limits.PreviewMs;
            await Loop.Until(() => _preview?.Id >= request.Id || Loop.NowMs >= giveUp, cancellation);
            return _preview?.Id == request.Id ? _preview : null;
        }

        /// <summary>
        /// Offers a rematch after the end, and joins it once every player has too. Gives null if the
        /// link closes first.
        /// </summary>
        /// <exception cref="InvalidOperationException">The match has not ended.</exception>
        public async Task<CaromMatch> RematchAsync(CancellationToken cancellation = default)
        {
            if (Outcome == null)
            {
                throw new InvalidOperationException("A rematch can be offered only once the match has ended.");
            }
            while (_rematch == null
                && SendOnce(new ClientFrame { Signal = new SeatSignal { Kind = SignalKind.Rematch } }))
            {
                long again = Loop.NowMs + Limits.AskAgainMs;
                await Loop.Until(() => _rematch != null || Loop.NowMs >= again, cancellation);
            }
            return _rematch == null ? null : await _client.JoinAsync(_rematch.MatchId, cancellation);
        }

        private static PlayDraft Draft(PlayOption option, int target, int lane, ArenaPoint aim) =>
            new(option) { Targets = { target }, Lane = lane, Aim = aim };

        private static PlayAction Describe(PlayDraft draft) =>
            draft?.ToAction() ?? throw new ArgumentNullException(nameof(draft));

        private CommandHandle Submit(CommandAction action) => Submit(action, View.Turn, View.WindowId);

        private CommandHandle Submit(CommandAction action, int turn, int window)
        {
            Loop.CheckUsable();
            var handle = new CommandHandle(Loop);
            _core.Submit(Loop.NowMs, handle, turn, window, action);
            _driver.ExecuteRequests();
            // A stopped core gets no more frames, but the command's handle must still be failed.
            if (_core.IsStopped) Loop.Until(() => true, CancellationToken.None).Then(_driver.Stop, Callbacks.Report);
            return handle;
        }

        private bool SendOnce(ClientFrame frame)
        {
            Loop.CheckUsable();
            bool sent = _core.SendOnce(frame);
            _driver.ExecuteRequests();
            return sent;
        }

        private void TakeSignal(SeatSignal signal)
        {
            // An offer is repeated until it is taken up.
            if (signal.Kind == SignalKind.Rematch && _rematchOffered) return;
            _rematchOffered |= signal.Kind == SignalKind.Rematch;
            Announce(SignalReceived, signal);
        }
    }
}
