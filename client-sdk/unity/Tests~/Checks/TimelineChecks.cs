using UnityEngine;

namespace Carom.Checks;

internal static class TimelineChecks
{
    private const string Story =
        "added 1, Played, Shot, stopped 9, Collided, added 2, Summoned, stopped 1, changed 1 5>3, result 1, "
        + "Died, removed 2, result 2";

    public static void TheSameThingsHappenInTheSameOrderAtAnyFrameRate()
    {
        foreach (float seconds in new[] { 1 / 240f, 1 / 60f, 1 / 7f, 30 })
        {
            (ResultTimeline timeline, List<string> told) = Watch();
            float played = 0;
            for (; timeline.IsPlaying; played += seconds) timeline.Advance(seconds);

            Expect.Same(Story, string.Join(", ", told));
            // Twenty ticks of 20 ms, and two cues of 300 ms.
            Expect.That(played > 0.999f && played < 1.001f + seconds);
        }
    }

    public static void TicksStandStillDuringACueAndBodiesMoveBetweenKeyframes()
    {
        (ResultTimeline timeline, _) = Watch();
        Vector2? projectile = null;
        timeline.BodyMoved += (_, position) => projectile = position;

        timeline.Advance(0.29f);
        Expect.That(projectile == null);
        timeline.Advance(0.06f);
        Expect.That((projectile.Value - new Vector2(1.25f, 0.5f)).magnitude < 0.001f);
    }

    public static void SpeedScalesTimeAndZeroPauses()
    {
        (ResultTimeline timeline, List<string> told) = Watch();
        timeline.Speed = 0;
        timeline.Advance(60);
        Expect.Same("Played", told[^1]);

        timeline.Speed = 4;
        timeline.Advance(0.24f);
        Expect.That(timeline.IsPlaying);
        timeline.Advance(0.02f);
        Expect.That(!timeline.IsPlaying);
    }

    public static void SkippingLeavesOutNoCallback()
    {
        (ResultTimeline timeline, List<string> told) = Watch();
        timeline.Skip();
        Expect.That(told.Contains("result 1") && !told.Contains("result 2"));

        timeline.SkipAll();
        Expect.Same(Story, string.Join(", ", told));
    }

    public static void ACallbackMaySkipOrDispose()
    {
        (ResultTimeline skipped, List<string> told) = Watch();
        skipped.EventPlayed += _ => skipped.SkipAll();
        skipped.Advance(0);
        Expect.Same(Story, string.Join(", ", told));

        (ResultTimeline disposed, told) = Watch();
        disposed.EventPlayed += _ => disposed.Dispose();
        disposed.Advance(60);
        Expect.Same("added 1, Played", string.Join(", ", told));
    }

    public static void ACallbackThatThrowsStopsNothing()
    {
        (ResultTimeline timeline, List<string> told) = Watch();
        timeline.EventPlayed += _ => throw new InvalidOperationException();
        timeline.BodyMoved += (_, _) => throw new InvalidOperationException();
        timeline.Advance(60);

        Expect.Same(Story, string.Join(", ", told));
        Expect.That(Engine.Errors.Count > 5);
        Engine.Errors.Clear();
    }

    public static void AReplayWithAWrongHashIsRefused()
    {
        MatchReplay replay = Replay();
        replay.Results[1].ViewHash++;
        Expect.That(Expect.Throws<CaromException>(() => _ = new ResultTimeline(replay)).Message.Contains("revision 2"));
    }

    public static void AStackedPlayAppearsWithItsEventAndTheWindowChangesOnlyAtTheEnd()
    {
        const string After = "'window': {'id': 5}, 'zone_counts': [2], 'entities': [{'id': 8, 'zone': 'STACK'}]";
        var replay = ProtoJson.Parse<MatchReplay>($$"""
            {'config': {}, 'view': {'window': {'id': 4}, 'zone_counts': [3]}, 'results': [
              {'revision': 1, 'delta': { {{After}} }, 'events': [
                {'kind': 'PASSED', 'seat': 1}, {'kind': 'FIZZLED', 'target': 7}, {'kind': 'STACKED', 'source': 8}, {'kind': 99}]}]}
            """);
        var after = ProtoJson.Parse<MatchView>($"{{{After}}}");
        (replay.Results[0].ViewHash, replay.Results[0].ExtendedHash) = (ViewHash.Of(after), ViewHash.Extended(after));
        replay.Catalogue = new Catalogue();
        var timeline = new ResultTimeline(replay);
        var told = new List<string>();
        void Tell(object what) =>
            told.Add($"{what} {timeline.View.Window.Id} {timeline.View.ZoneCounts[0]} {timeline.View.Entities.Count}");
        timeline.EventPlayed += happened => Tell(happened.Kind);
        timeline.ResultPlayed += _ => Tell("result");
        timeline.SkipAll();

        Expect.Same("Passed 4 3 0, Fizzled 4 3 0, Stacked 4 3 1, 99 4 3 1, result 5 2 1", string.Join(", ", told));
        replay.Results[0].ExtendedHash++;
        Expect.Throws<CaromException>(() => _ = new ResultTimeline(replay));
    }

    internal static MatchReplay Replay()
    {
        static uint Hash(string entities) => ViewHash.Of(ProtoJson.Parse<MatchView>($"{{'entities': [{entities}]}}"));

        var replay = ProtoJson.Parse<MatchReplay>("""
            {'config': {'fixed_timestep': 20}, 'view': {'entities': [{'id': 1, 'stats': [5]}]}, 'results': [
              {'revision': 1,
               'events': [{'kind': 'PLAYED', 'cue': 1}, {'kind': 'SHOT', 'source': 1, 'target': 9},
                          {'kind': 'COLLIDED', 'tick': 10}, {'kind': 'SUMMONED', 'tick': 10, 'target': 2}],
               'paths': [{'entity': 9, 'keyframes': [0, 1000, 0, 5, 500, 1000, 5, 500, -1000]},
                         {'entity': 1, 'keyframes': [10, 0, 0, 10, -400, 0]}],
               'delta': {'entities': [{'id': 2}], 'patches': [{'id': 1, 'stats': [3]}]}},
              {'revision': 2, 'events': [{'kind': 'DIED', 'target': 2, 'cue': 1}], 'delta': {'removed': [2]}}]}
            """);
        replay.Catalogue = ProtoJson.Parse<Catalogue>("{'cues': [{'length_ms': 300}]}");
        replay.Results[0].ViewHash = Hash("{'id': 1, 'stats': [3]}, {'id': 2}");
        replay.Results[1].ViewHash = Hash("{'id': 1, 'stats': [3]}");
        return replay;
    }

    private static (ResultTimeline, List<string>) Watch()
    {
        var timeline = new ResultTimeline(Replay());
        var told = new List<string>();
        timeline.EntityAdded += entity => told.Add($"added {entity.Id}");
        timeline.EntityChanged += (before, after) => told.Add($"changed {after.Id} {before.Stat(0)}>{after.Stat(0)}");
        timeline.EntityRemoved += entity => told.Add($"removed {entity.Id}");
        timeline.EventPlayed += happened => told.Add($"{happened.Kind}");
        timeline.BodyStopped += path => told.Add($"stopped {path.Entity}");
        timeline.ResultPlayed += result => told.Add($"result {result.Revision}");
        return (timeline, told);
    }
}
