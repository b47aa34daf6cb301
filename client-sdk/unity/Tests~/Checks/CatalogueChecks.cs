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

    public static void PhasesModesAnswersAndMemoriesAreFoundByName()
    {
        var game = ProtoJson.Parse<Catalogue>("""
            {'phases': [{'name': 'main'}, {'name': 'block'}], 'modes': [{'name': 'burn'}, {'name': 'heal'}],
             'answers': ['call', 'fold'], 'memories': ['charges', 'prey']}
            """);
        string Phase(string view) => game.PhaseOf(ProtoJson.Parse<MatchView>(view))?.Name;
        var hunter = ProtoJson.Parse<GameEntity>("{'memories': [{'name': 1, 'entities': [7]}]}");

        Expect.Same(("block", null, null), (Phase("{'window': {'phase': 2}}"), Phase("{'window': {'id': 3}}"), Phase("{}")));
        Expect.Same(("heal", null), (game.ModeOf(new PlayOption { Mode = 2 }).Name, game.ModeOf(new PlayOption())));
        Expect.Same(("fold", null), (game.AnswerOf(new Candidate { Answer = 2 }), game.AnswerOf(new Candidate())));
        Expect.That(game.MemoryOf(hunter.Memories, "prey").Entities is [7]);
        Expect.That(game.MemoryOf(hunter.Memories, "charges") is { Number: 0, Entities: [] });
    }

    public static void AMisspeltNameIsToldTheRightOnes() =>
        Expect.That(Expect.Throws<ArgumentException>(() => Game.HasTag(new GameEntity(), "tuant")).Message.Contains("rush, taunt"));
}
