using System.Threading;
using System.Threading.Tasks;

namespace Carom
{
    // The signatures of release 0.1.0, in which the cancellation token has the place that `slow` has now.
    public sealed partial class CaromClient
    {
        /// <summary>Starts a live match against a bot.</summary>
        public Task<CaromMatch> PlayBotAsync(string ruleset, Deck deck, string bot, CancellationToken cancellation) =>
            PlayBotAsync(ruleset, deck, bot, null, null, cancellation);

        /// <summary>Starts a scenario at the live pace.</summary>
        public Task<CaromMatch> PlayScenarioAsync(string ruleset, string scenario, CancellationToken cancellation) =>
            PlayScenarioAsync(ruleset, scenario, null, null, cancellation);

        /// <summary>Gets a code for a live match.</summary>
        public Task<Invitation> InviteAsync(string ruleset, Deck deck, CancellationToken cancellation) =>
            InviteAsync(ruleset, deck, null, null, cancellation);
    }
}
