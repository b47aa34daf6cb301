namespace Carom.Checks;

internal static class GridChecks
{
    public static void CellsCountFromTheBottomLeftAndAMissingOneIsZero()
    {
        BoardGrid grid = Grid("SQUARE");

        Expect.Same((4, 2, 8), (grid.ColumnOf(8), grid.RowOf(8), grid.CellAt(4, 2)));
        Expect.Same((0, 0, 0, 0), (grid.CellAt(5, 1), grid.CellAt(0, 2), grid.CellAt(1, 4), grid.CellAt(4, 3)));
        Expect.Same("(3000, 1000)", $"{grid.PositionOf(8)}");
    }

    public static void EvenRowsOfHexagonsLieHalfACellToTheRight()
    {
        BoardGrid grid = Grid("HEX");
        Expect.Same("(1000, 0) (1500, 866) (1000, 1732)", $"{grid.PositionOf(2)} {grid.PositionOf(6)} {grid.PositionOf(10)}");
        // A hexagon's top corner reaches further up than its shoulders do.
        Expect.Same((2, 6), (grid.CellAt(new ArenaPoint(1000, 560)), grid.CellAt(new ArenaPoint(1450, 350))));
    }

    public static void APositionNearACellsCentreFindsThatCellAndOneOffTheBoardFindsNone()
    {
        foreach (BoardGrid grid in new[] { Grid("SQUARE"), Grid("HEX") })
        {
            for (int cell = 1; cell <= 12; cell++)
            {
                ArenaPoint centre = grid.PositionOf(cell);
                foreach ((int x, int y) in new[] { (490, 0), (-490, 0), (0, 490), (-340, -340) })
                {
                    Expect.Same(cell == 12 ? 0 : cell, grid.CellAt(new ArenaPoint(centre.X + x, centre.Y + y)));
                }
            }
            Expect.Same((0, 0), (grid.CellAt(new ArenaPoint(-510, 0)), grid.CellAt(new ArenaPoint(0, int.MinValue))));
        }
    }

    public static void TerrainIsACardAndAPlainCellHasNone()
    {
        var game = ProtoJson.Parse<Catalogue>("{'cards': [{}, {'name': 'rock'}], 'grid': {'terrain': [0, 2]}}");
        Expect.Same("rock", game.TerrainOf(2).Name);
        Expect.That(game.TerrainOf(1) == null && game.TerrainOf(0) == null && new Catalogue().TerrainOf(2) == null);
    }

    private static BoardGrid Grid(string shape) =>
        ProtoJson.Parse<BoardGrid>($"{{'shape': '{shape}', 'columns': 4, 'rows': 3, 'missing': [12]}}");
}
