namespace Carom.Checks;

internal static class ZoneChecks
{
    private static readonly Catalogue Game =
        ProtoJson.Parse<Catalogue>("{'zones': [{'name': 'exile'}, {'name': 'market', 'shared': true}]}");

    private static readonly MatchView View = ProtoJson.Parse<MatchView>("""
        {'seats': [{}, {'zone_counts': [4]}], 'zone_counts': [0, 9], 'entities': [
          {'id': 1, 'zone': 'BOARD', 'neutral': true}, {'id': 2, 'zone': 'BOARD', 'owner': 1},
          {'id': 3, 'zone': 'BOARD', 'slot': 1}, {'id': 4, 'zone': 'BOARD'},
          {'id': 5, 'zone': 'LANE', 'lane': 1, 'neutral': true},
          {'id': 6, 'zone': 'STACK', 'slot': 2}, {'id': 7, 'zone': 'STACK', 'slot': 1, 'owner': 1}, {'id': 8, 'zone': 'STACK'},
          {'id': 9, 'zone': 'DECLARED', 'declared_zone': 2, 'neutral': true, 'slot': 1},
          {'id': 10, 'zone': 'DECLARED', 'declared_zone': 2, 'neutral': true},
          {'id': 11, 'zone': 'DECLARED', 'declared_zone': 1, 'owner': 1}]}
        """);

    public static void WhatIsNeutralIsNotTheFirstSeats()
    {
        Expect.Same(("4 3", "4 3 2 1"), (Ids(View.CardsIn(CardZone.Board, 0)), Ids(View.CardsIn(CardZone.Board))));
        Expect.Same("", Ids(View.CardsIn(CardZone.Lane, 0)));
        Expect.Same((false, false, true), (View.Find(1).BelongsTo(0), View.Find(4).BelongsTo(null), View.Find(4).BelongsTo(0)));
    }

    public static void TheStackIsListedFromTheTopWhoeverPlayed() => Expect.Same("8 7 6", Ids(View.CardsIn(CardZone.Stack)));

    public static void ADeclaredZoneListsWhatIsSeenAndCountsWhatIsHiddenToo()
    {
        (string, int) Zone(string name, int? seat) => (Ids(Game.CardsIn(View, name, seat)), Game.CountIn(View, name, seat));

        Expect.Same((("10 9", 9), ("10 9", 9)), (Zone("market", null), Zone("market", 1)));
        Expect.Same((("", 0), ("11", 4), ("11", 4)), (Zone("exile", 0), Zone("exile", 1), Zone("exile", null)));
        Expect.Same(("market", null), (Game.ZoneOf(View.Find(9)).Name, Game.ZoneOf(View.Find(1))));
        Expect.That(Expect.Throws<ArgumentException>(() => Zone("shop", 0)).Message.Contains("exile, market"));
    }

    private static string Ids(List<GameEntity> entities) => string.Join(" ", entities.Select(entity => entity.Id));
}
