using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Carom.Player
{
    /// <summary>A console game on the public API of Core and Sync alone.</summary>
    internal static class Program
    {
        private const string Usage =
            @"Usage: play [--mono-aot] URL [--game NAME]... [--tokens FILE] [--hold TURN] [--think-ms MS] [--rejoin]

Signs in as a guest and plays a bot in duel, classic and lanes, printing a line for each match.
Exits 0 if all of them finished with no view mismatch, 1 if not, and 2 on bad use.

  --mono-aot     on Mono with full AOT, in place of .NET
  --game NAME    only these games
  --tokens FILE  keep the session here
  --hold TURN    once a command of this turn is planned, print ""holding"" and wait for a line of input
  --think-ms MS  wait this long before each command
  --rejoin       do not sign in; finish the match that the stored session is in

Example: client-sdk/unity/Tests~/play http://127.0.0.1:7700";

        private static readonly TimeSpan Patience = TimeSpan.FromMinutes(5);

        private static int _thinkMs;

        private static int Main(string[] args)
        {
            if (args.Length == 1 && args[0] is "--help" or "-h")
            {
                Console.WriteLine(Usage);
                return 0;
            }
            try
            {
                Run(args);
                return 0;
            }
            catch (Exception error) when (error is ArgumentException or FormatException)
            {
                Console.Error.WriteLine($"{error.Message}\n\n{Usage}");
                return 2;
            }
            catch (Exception error)
            {
                Console.Error.WriteLine(
                    error is CaromException known ? $"{known.Code}: {known.Message}" : error.ToString());
                return 1;
            }
        }

        private static void Run(string[] args)
        {
            Exception thrown = null;
            var settings = new CaromSettings { OnError = error => thrown ??= error };
            var (games, holdTurn, rejoin) = (new List<string>(), 0, false);
            var rest = new Queue<string>(args);
            string Next(string what) =>
                rest.Count > 0 ? rest.Dequeue() : throw new ArgumentException($"{what} is missing.");
            string url = Next("The server's URL");
            while (rest.Count > 0)
            {
                switch (rest.Dequeue())
                {
                    case "--game": games.Add(Next("The game's name")); break;
                    case "--tokens": settings.Tokens = new FileTokenStore(Next("The file")); break;
                    case "--hold": holdTurn = int.Parse(Next("The turn")); break;
                    case "--think-ms": _thinkMs = int.Parse(Next("The time")); break;
                    case "--rejoin": rejoin = true; break;
                    case var other: throw new ArgumentException($"There is no option {other}.");
                }
            }
            if (games.Count == 0) games.AddRange(new[] { "duel", "classic", "lanes" });

            Nagle.TurnOffForHttp();
            using var client = new CaromClient(url, settings);
            Task playing = rejoin ? RejoinAsync(client) : PlayAsync(client, games, holdTurn);
            for (var clock = Stopwatch.StartNew(); !playing.IsCompleted; Thread.Sleep(2))
            {
                client.Update();
                if (thrown != null) throw new InvalidOperationException("A callback threw.", thrown);
                if (clock.Elapsed > Patience) throw new TimeoutException($"Still playing after {Patience}.");
            }
            playing.GetAwaiter().GetResult();
        }

        private static async Task PlayAsync(CaromClient client, List<string> games, int holdTurn)
        {
            await client.SignInAsGuestAsync();
            foreach (string game in games)
            {
                using CaromMatch match = await client.PlayBotAsync(game);
                await FinishAsync(match, holdTurn);
            }
        }

        private static async Task RejoinAsync(CaromClient client)
        {
            using CaromMatch match = await client.RejoinAsync()
                ?? throw new InvalidOperationException("There is no match to rejoin.");
            Console.WriteLine($"rejoined match={match.Id} turn={match.View.Turn} planned={match.Options.Plan.Count}");
            await FinishAsync(match, 0);
        }

        private static async Task FinishAsync(CaromMatch match, int holdTurn)
        {
            var player = new RandomPlayer(match);
            bool? noDelay = Nagle.IsOff();
            match.Ready();
            while (await match.NextMoveAsync())
            {
                if (holdTurn > 0 && match.View.Turn >= holdTurn && match.Options.Plan.Count > 0)
                {
                    Console.WriteLine(
                        $"holding match={match.Id} turn={match.View.Turn} planned={match.Options.Plan.Count}");
                    Console.ReadLine();
                    holdTurn = 0;
                }
                Thread.Sleep(_thinkMs);
                player.Move();
            }
            Console.WriteLine($"{player.Verify()} no_delay={noDelay}");
        }
    }
}
