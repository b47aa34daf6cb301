namespace Carom.Checks;

internal static class DraftChecks
{
    public static void NoTargetIsOfferedThatWouldLeaveALaterListWithNone()
    {
        var draft = new PlayDraft(ProtoJson.Parse<PlayOption>("""
            {'targets': [4, 5, 6], 'further_targets': [{'ids': [4, 5]}, {'ids': [4]}, {'ids': [6, 7], 'optional': true}]}
            """));
        var offered = new List<string>();
        while (draft.NextTargets() is [int first, ..] ids)
        {
            offered.Add($"{string.Join(" ", ids)}{(draft.NeedsTarget ? "" : " or none")}");
            draft.Targets.Add(first);
        }

        Expect.Same("6, 5, 4, 7 or none", string.Join(", ", offered));
    }

    public static void AllThatWasChosenGoesIntoThePlay()
    {
        var option = ProtoJson.Parse<PlayOption>("{'entity': 9, 'ability': 1, 'mode': 2, 'pay': {'min': 3, 'max': 5}}");
        var draft = new PlayDraft(option)
        {
            Targets = { 4, 5, 6 }, Lane = 7, Slot = 8, Cell = 10, Aim = new ArenaPoint(1, 2), Place = new ArenaPoint(3, 4),
        };
        var play = ProtoJson.Parse<PlayAction>("""
            {'entity': 9, 'ability': 1, 'mode': 2, 'paid': 3, 'target': 4, 'further_targets': {'ids': [5, 6]}, 'lane': 7,
             'slot': 8, 'cell': 10, 'aim': {'x': 1, 'y': 2}, 'place': {'x': 3, 'y': 4}}
            """);
        Expect.Same(ProtoJson.Hex(play), ProtoJson.Hex(draft.ToAction()));

        draft.Targets.AddRange(Enumerable.Range(20, 5));
        Expect.Same(7, draft.ToAction().FurtherTargets.Ids.Count);
        draft.Targets.Add(30);
        Expect.That(Expect.Throws<ArgumentException>(() => draft.ToAction()).Message.Contains("at most 8"));
    }
}
