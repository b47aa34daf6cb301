using System.Text.Json;
using Carom.Samples;
using UnityEngine;

namespace Carom.Checks;

/// <summary>The samples' own code, in the headless engine, against a real server.</summary>
internal static class SampleChecks
{
    private static readonly string[] Sights =
        ["Camera", "Floor", "Preview", "WindUp", "FollowThrough", "Projectile", "Impact"];

    public static void TheQuickStartPlaysAWholeMatch(string url)
    {
        new GameObject("Quick start").AddComponent<QuickStart>().server = url;
        Game.Until(() => Engine.Log.Any(line => line.StartsWith("You ")));

        Expect.That(
            Engine.Log.Any(line => line.StartsWith("Played")) && Engine.Log.Any(line => line.StartsWith("Damaged")));
        Console.WriteLine($"        {Engine.Log.Count - 1} events, and then: {Engine.Log[^1]}");
    }

    public static void TheDuelIsPlayedToItsEndByDraggingCards(string url)
    {
        var holder = new GameObject("Sample");
        holder.AddComponent<DuelSample>().server = url;
        var seen = new HashSet<string>();
        // Which cards come up is chance, so it may take a second match to see everything.
        for (int matches = 0; matches < 5 && !seen.IsSupersetOf(Sights); matches++)
        {
            if (Find("Play again") is Vector2 again) Click(again);
            Engine.Frame(0);
            PlayOneMatch(seen);
            Expect.That(Headline() is "You won" or "You lost" or "A draw", Headline());
            Expect.That(Engine.Objects.All(shown => shown.name != "Projectile"));
        }

        Expect.Same("", string.Join(" ", Sights.Except(seen)));
        UnityEngine.Object.Destroy(holder);
        Expect.Same(0, Engine.Objects.Count);
    }

    /// <summary>Plays a turn, saves the app's preferences in the file, and waits to be killed.</summary>
    public static void TheDuelIsLeftInItsSecondTurn(string url, string scenario, string prefsFile)
    {
        StartDuel(url, scenario);
        Game.Until(() => Find("End turn") != null);
        Click(Find("End turn").Value);
        Game.Until(() => Headline().StartsWith("Turn 2") && Find("Skip") == null);
        File.WriteAllText(prefsFile, JsonSerializer.Serialize(Engine.SavedPrefs));
        Console.WriteLine("holding");
        Game.Until(() => false, "this process is killed");
    }

    public static void TheDuelGoesOnFromItsSecondTurn(string url, string scenario, string prefsFile)
    {
        foreach ((string key, string value) in JsonSerializer.Deserialize<Dictionary<string, string>>(File.ReadAllText(prefsFile)))
        {
            Engine.SavedPrefs[key] = value;
        }
        Expect.Same(scenario, Game.Await(CaromRunner.Create(url).Client.GetOpenMatchesAsync()).Single().Scenario);

        StartDuel(url, scenario);
        Game.Until(() => Find("End turn") != null);
        Expect.That(Headline().StartsWith("Turn 2"), Headline());
        PlayOneMatch([]);
        Expect.That(Headline() is "You won" or "You lost" or "A draw", Headline());
    }

    /// <summary>The server refuses slow matches, and its reason has these words.</summary>
    public static void TheDuelShowsWhyItCannotStart(string url, string words)
    {
        StartDuel(url, "");
        Game.Until(() => Find("Play again") != null);
        Expect.That(Headline().Contains(words), Headline());
    }

    private static void StartDuel(string url, string scenario)
    {
        var sample = new GameObject("Sample").AddComponent<DuelSample>();
        (sample.server, sample.scenario) = (url, scenario);
    }

    private static void PlayOneMatch(HashSet<string> seen)
    {
        void Watch(int frames) => Game.Until(() =>
        {
            seen.UnionWith(Engine.Objects.Select(shown => shown.name));
            Vector3 hero = Engine.Objects.Find(shown => shown.name == "Hero")?.transform.localScale ?? default;
            seen.Add(hero.x < hero.y ? "WindUp" : hero.x > hero.y ? "FollowThrough" : "Rest");
            return frames-- == 0;
        });

        Game.Until(() =>
        {
            if (OpenCard() is Vector2 card)
            {
                // Letting go on the card answers a choice, and puts a play back.
                Click(card);
                var aim = new Vector2(Screen.width * 0.52f, Screen.height * 0.4f);
                Mouse.Move(card, down: true);
                Mouse.Move(aim, down: true);
                Watch(seen.Contains("Preview") ? 2 : 100);
                Mouse.Move(aim, down: false);
                Watch(20);
            }
            if (OpenCard() == null && Find("End turn") is Vector2 endTurn) Click(endTurn);
            Watch(1);
            return Find("Play again") != null;
        });
    }

    private static void Click(Vector2 at)
    {
        Mouse.Move(at, down: true);
        Mouse.Move(at, down: false);
    }

    private static Vector2? OpenCard() => Find((place, _) => place.y + place.height == Screen.height);

    private static Vector2? Find(string wanted) => Find((_, text) => text == wanted);

    private static Vector2? Find(Func<Rect, string, bool> fits) => Engine.Drawn
        .Where(drawn => drawn.Enabled && fits(drawn.Place, drawn.Text))
        .Select(drawn => (Vector2?)drawn.Place.center)
        .FirstOrDefault();

    private static string Headline() => Engine.Drawn[0].Text;
}
