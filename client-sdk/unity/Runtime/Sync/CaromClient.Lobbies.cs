using System.Threading;
using System.Threading.Tasks;
using Carom.Wire;

namespace Carom
{
    // The ways into a lobby.
    public sealed partial class CaromClient
    {
        /// <summary>Opens a lobby with the player as its host. Give its code to the others.</summary>
        /// <param name="seating">One of <see cref="Catalogue.Seatings"/>; null for the scenario's, or else the first.</param>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        /// <param name="scenario">One of <see cref="Catalogue.Scenarios"/>, or null for a normal match.</param>
        /// <param name="botsTakeOver">A bot plays on for a player who leaves the match. Otherwise that seat is out.</param>
        /// <param name="slow">The clocks of a slow match; null for a live one.</param>
        /// <param name="format">One of <see cref="Catalogue.Formats"/>; null for the ruleset's default.</param>
        public async Task<CaromLobby> OpenLobbyAsync(
            string ruleset, Seating seating = null, Deck deck = null, string scenario = null, bool botsTakeOver = false,
            SlowClocks slow = null, string format = null, CancellationToken cancellation = default)
        {
            var request = new NewLobby
            {
                Ruleset = ruleset,
                Seating = seating,
                Scenario = scenario,
                OnLeave = botsTakeOver ? "bot" : null,
                Build = _build,
                Pace = await PaceOfAsync(slow, cancellation),
                Clocks = slow,
                Format = format,
            };
            (request.Deck, request.Loadout) = Deck.Split(deck);
            return new CaromLobby(this, await Account.CallAsync("POST", "lobbies", request, new LobbyInfo(), cancellation));
        }

        /// <summary>Takes the first empty seat of the lobby that has this code.</summary>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        public async Task<CaromLobby> JoinLobbyAsync(string code, Deck deck = null, CancellationToken cancellation = default) =>
            new(this, await Account.CallAsync(
                "POST", $"{CaromLobby.PathOf(code)}/join", NewJoinLobby(deck), new LobbyInfo(), cancellation));

        /// <summary>Goes back to the lobby in which the player waits; gives null if there is none.</summary>
        public async Task<CaromLobby> RejoinLobbyAsync(CancellationToken cancellation = default)
        {
            string code = (await GetProfileAsync(cancellation)).Lobby;
            if (code == "") return null;
            return new CaromLobby(this, await Account.GetAsync(CaromLobby.PathOf(code), new LobbyInfo(), cancellation));
        }

        internal JoinLobby NewJoinLobby(Deck deck)
        {
            var request = new JoinLobby { Build = _build };
            (request.Deck, request.Loadout) = Deck.Split(deck);
            return request;
        }
    }
}
