using System.Diagnostics;
using System.Runtime.CompilerServices;
using Carom.Player;

namespace Carom.Checks;

/// <summary>Runs frames of the headless engine while a check waits on a real server.</summary>
internal static class Game
{
    public static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

    public static void Until(Func<bool> condition, [CallerArgumentExpression(nameof(condition))] string what = null)
    {
        for (var clock = Stopwatch.StartNew(); !condition(); Thread.Sleep(2))
        {
            Expect.That(clock.Elapsed < Patience, $"in time, {what}");
            // Unity's Mono may copy its context, and an await then resumes later in the frame, not at once.
            SynchronizationContext.SetSynchronizationContext(SynchronizationContext.Current.CreateCopy());
            // Far more game time than real time, so that playback is quick.
            Engine.Frame(0.05f);
            if (Engine.Errors.Count > 0) throw new Exception("A callback threw.", Engine.Errors[0]);
        }
    }

    public static Task Finished(Task task)
    {
        Until(() => task.IsCompleted);
        return task;
    }

    public static void Done(Task task) => Finished(task).GetAwaiter().GetResult();

    public static T Await<T>(Task<T> task) => ((Task<T>)Finished(task)).GetAwaiter().GetResult();

    /// <summary>The same name is the same guest, within one check.</summary>
    public static CaromClient Guest(string url, string name, CaromSettings settings = null)
    {
        settings ??= new CaromSettings();
        settings.Tokens = new PlayerPrefsTokenStore(name);
        CaromClient client = CaromRunner.Create(url, settings).Client;
        Done(client.SignInAsGuestAsync(name));
        return client;
    }

    /// <summary>Plays each of these seats to the end, and gives the first one's summary.</summary>
    public static string PlayOut(params CaromMatch[] seats) =>
        PlayOut(seats, seats.Select(seat => new RandomPlayer(seat)).ToArray());

    public static string PlayOut(CaromMatch[] seats, RandomPlayer[] players)
    {
        foreach (CaromMatch seat in seats) seat.Ready();
        Until(() =>
        {
            foreach ((CaromMatch seat, RandomPlayer player) in seats.Zip(players).Where(it => it.First.CanMove))
            {
                player.Move();
            }
            return seats.All(seat => seat.Outcome != null || seat.Error != null);
        });
        return players.Select(player => player.Verify()).ToArray()[0];
    }
}
