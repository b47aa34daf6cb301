using System;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Carom.Samples
{
    /// <summary>
    /// Plays <c>duel</c> against a bot. Add it to any object in an empty scene; it builds the rest. The match is slow and
    /// has no clock, so the app can be killed and go on with it days later.
    /// </summary>
    public sealed class DuelSample : MonoBehaviour
    {
        /// <summary>Where <c>carom dev</c> listens.</summary>
        public string server = "http://127.0.0.1:7700";

        /// <summary>One of the game's scenarios, such as "tutorial"; empty for a normal match.</summary>
        public string scenario = "";

        private readonly DuelPointer _pointer = new();
        private CaromRunner _runner;
        private CaromMatch _match;
        private ResultTimeline _timeline;
        private DuelArena _arena;
        private DuelHand _hand;
        private string _message;
        private bool _joining;

        private void Start()
        {
            _runner = CaromRunner.Create(server);
            _runner.ShowDiagnostics = true;
            Join();
        }

        private async void Join()
        {
            Leave();
            (_joining, _message) = (true, "Joining...");
            try
            {
                CaromClient client = _runner.Client;
                await client.SignInAsGuestAsync();
                _match = await ResumeOrStartAsync(client);
                _timeline = new ResultTimeline(_match);
                _arena = new DuelArena(_match, _timeline);
                _hand = new DuelHand(_match, _arena);
                _match.Ready();
            }
            catch (CaromException error)
            {
                _message = error.Message;
            }
            catch (OperationCanceledException)
            {
                // Play mode ended.
            }
            _joining = false;
        }

        private async Task<CaromMatch> ResumeOrStartAsync(CaromClient client)
        {
            MatchInfo open = (await client.GetOpenMatchesAsync())
                .FirstOrDefault(info => info.Ruleset == "duel" && info.Scenario == scenario);
            if (open != null) return await client.JoinAsync(open.MatchId);
            if (scenario != "") return await client.PlayScenarioAsync("duel", scenario, SlowClocks.Untimed);
            return await client.PlayBotAsync("duel", slow: SlowClocks.Untimed);
        }

        private void Update()
        {
            _pointer.Read();
            _timeline?.Advance(Time.deltaTime);
            _arena?.Animate(Time.deltaTime);
        }

        private void OnGUI()
        {
            if (Event.current.type != EventType.Repaint) return;
            GUI.Box(new Rect(280, 8, Screen.width - 430, 44), _match == null ? _message : Headline());
            var button = new Rect(Screen.width - 140, 8, 132, 44);
            _arena?.DrawLabels();
            if (_match != null && _timeline.IsPlaying)
            {
                if (_pointer.Button(button, "Skip")) _timeline.SkipAll();
            }
            else if (_match == null || _match.Outcome != null || _match.Error != null)
            {
                if (!_joining && _pointer.Button(button, "Play again")) Join();
            }
            else
            {
                if (_match.Options.CanEndTurn && _pointer.Button(button, "End turn")) _match.EndTurn();
                _hand.Draw(_pointer);
            }
            _pointer.Forget();
        }

        private string Headline()
        {
            if (_match.Outcome is Outcome outcome && !_timeline.IsPlaying)
            {
                return outcome.Winner == null ? "A draw" : outcome.Winner == _match.Seat ? "You won" : "You lost";
            }
            if (_match.Error != null) return _match.Error.Message;
            if (_match.Connection == MatchConnection.Reconnecting) return "Reconnecting...";
            return $"Turn {_timeline.View.Turn}\n{_hand.Hint}";
        }

        private void Leave()
        {
            _arena?.Dispose();
            _timeline?.Dispose();
            _match?.Dispose();
            (_arena, _timeline, _match) = (null, null, null);
        }

        private void OnDestroy()
        {
            Leave();
            if (_runner != null) Destroy(_runner.gameObject);
        }
    }
}
