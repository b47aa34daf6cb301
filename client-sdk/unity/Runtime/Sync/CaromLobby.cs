using System;
using System.Threading;
using System.Threading.Tasks;
using Carom.Wire;

namespace Carom
{
    /// <summary>
    /// The player's place in a lobby, which keeps itself up to date until it is disposed of. The match starts once every
    /// seat is taken and every player is ready.
    /// </summary>
    public sealed class CaromLobby : IDisposable
    {
        private readonly CaromClient _client;
        private readonly string _playerId;
        private readonly string _path;
        private bool _stopped;
        // What stopped the updates, if that was neither the lobby's end nor the game.
        private CaromException _failure;

        internal CaromLobby(CaromClient client, LobbyInfo info)
        {
            (_client, _playerId, _path, Info) = (client, client.PlayerId, PathOf(info.Code), info);
            FollowAsync().Then(() => { }, Loop.Callbacks.Report);
        }

        /// <summary>A member came, went, moved or changed their ready mark, or the match has started.</summary>
        public event Action<LobbyInfo> Changed;

        /// <summary>The code, the host and the seats, as last heard.</summary>
        public LobbyInfo Info { get; private set; }

        /// <summary>The player's seat; null once the host has emptied it.</summary>
        public int? Seat => Info.SeatsList.FindIndex(seat => seat.PlayerId == _playerId) is int index and >= 0 ? index : null;

        private MainLoop Loop => _client.Loop;
        private bool IsWaiting => !_stopped && Info.MatchId == "" && Seat != null;

        /// <summary>Sets or clears the player's ready mark.</summary>
        public Task SetReadyAsync(bool ready = true, CancellationToken cancellation = default) =>
            PostAsync("change", new ChangeLobby { Ready = ready }, cancellation);

        /// <summary>Changes the player's deck, and clears their ready mark. Null is the ruleset's first starter deck.</summary>
        /// <exception cref="InvalidOperationException">The player has lost their seat, or the updates have stopped.</exception>
        public Task SetDeckAsync(Deck deck, CancellationToken cancellation = default)
        {
            // The request would seat the player again, in a lobby that this object no longer follows.
            if (_stopped || Seat == null)
            {
                throw new InvalidOperationException("This lobby is no longer followed. Call JoinLobbyAsync for a seat in it.");
            }
            return PostAsync("join", _client.NewJoinLobby(deck), cancellation);
        }

        /// <summary>Moves the player to an empty seat, and so to its team.</summary>
        public Task MoveToAsync(int seat, CancellationToken cancellation = default) =>
            PostAsync("change", new ChangeLobby { MoveTo = seat }, cancellation);

        /// <summary>Puts a bot in an empty seat. Only the host may.</summary>
        /// <param name="bot">"random", "lookahead", "search-easy", "search" or "search-hard".</param>
        public Task AddBotAsync(int seat, string bot = "random", CancellationToken cancellation = default) =>
            PostAsync("change", new ChangeLobby { AddBot = new LobbyBot { Seat = seat, Name = bot } }, cancellation);

        /// <summary>Empties a seat of its bot or its player. Only the host may.</summary>
        public Task ClearSeatAsync(int seat, CancellationToken cancellation = default) =>
            PostAsync("change", new ChangeLobby { ClearSeat = seat }, cancellation);

        /// <summary>Gives up the player's seat, and disposes of this object.</summary>
        public async Task LeaveAsync(CancellationToken cancellation = default)
        {
            await _client.Account.CallAsync("POST", $"{_path}/leave", null, new Done(), cancellation);
            Dispose();
        }

        /// <summary>
        /// Joins the match once it has started. Gives null if the lobby closes or expires first, if the player has left
        /// or lost their seat, or if this object is disposed of.
        /// </summary>
        public async Task<CaromMatch> WaitForMatchAsync(CancellationToken cancellation = default)
        {
            await Loop.Until(() => !IsWaiting, cancellation);
            if (Info.MatchId != "" && Seat != null) return await _client.JoinAsync(Info.MatchId, cancellation);
            return _failure == null ? null : throw _failure;
        }

        /// <summary>Stops the updates and drops every subscription. The player keeps their seat, and may rejoin.</summary>
        public void Dispose() => (_stopped, Changed) = (true, null);

        internal static string PathOf(string code) => $"lobbies/{Routes.Segment(code)}";

        private async Task PostAsync(string route, IMessage body, CancellationToken cancellation) =>
            TakeIfNewer(await _client.Account.CallAsync("POST", $"{_path}/{route}", body, new LobbyInfo(), cancellation));

        private async Task FollowAsync()
        {
            try
            {
                while (IsWaiting)
                {
                    (LobbyInfo known, long againMs) = (Info, Loop.NowMs + Limits.AskAgainMs);
                    await AwaitChangeAsync(known);
                    // A request that fails at once, or is not held, must not be repeated in every frame.
                    await Loop.Until(() => Info != known || Loop.NowMs >= againMs, CancellationToken.None);
                }
            }
            catch (CaromException error)
            {
                if (error.Code != "not_found") _failure = error;
            }
            catch (Exception error) when (error is OperationCanceledException or ObjectDisposedException)
            {
                // This object or its client was disposed of.
            }
            finally
            {
                _stopped = true;
            }
        }

        private async Task AwaitChangeAsync(LobbyInfo known)
        {
            string path = FormattableString.Invariant($"{_path}?after={known.Revision}");
            try
            {
                LobbyInfo answer = await _client.Account.CallAsync(
                    "GET", path, null, new LobbyInfo(), CancellationToken.None, holdWhile: () => IsWaiting);
                // An answer that is older than what was known before the request shows that the server has gone back.
                if (answer.Revision < known.Revision) Take(answer);
                else TakeIfNewer(answer);
            }
            catch (CaromException error) when (error.IsTransient)
            {
                // The player is likely in another app, passing the code on.
            }
        }

        // The answers to a change and to the held request may come in either order.
        private void TakeIfNewer(LobbyInfo info)
        {
            if (info.Revision > Info.Revision) Take(info);
        }

        private void Take(LobbyInfo info) => Loop.Callbacks.Raise(Changed, Info = info);
    }
}
