namespace Carom.Checks;

internal static class CatalogueChecks
{
    private static readonly Catalogue Game = ProtoJson.Parse<Catalogue>(
        "{'stats': ['attack', 'health'], 'tags': ['rush', 'taunt'], 'resources': ['mana', 'gold']}");

    public static void NamesFindTheirValuesAndWhatTheWireLeavesOutIsZero()
    {
        GameEntity guard = ProtoJson.Parse<GameEntity>("{'stats': [3], 'tags': [1]}");
        int[] amounts = { 5 };

        Expect.Same((3, 0), (Game.StatOf(guard, "attack"), Game.StatOf(guard, "health")));
        Expect.Same((false, true), (Game.HasTag(guard, "rush"), Game.HasTag(guard, "taunt")));
        Expect.Same((5, 0), (Game.ResourceOf(amounts, "mana"), Game.ResourceOf(amounts, "gold")));
    }

    public static void AMisspeltNameIsToldTheRightOnes() =>
        Expect.That(Expect.Throws<ArgumentException>(() => Game.HasTag(new GameEntity(), "tuant")).Message.Contains("rush, taunt"));
}
