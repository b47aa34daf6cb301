using System;

namespace Carom
{
    // Between a cell's number, its column and row, and a place on the screen.
    public sealed partial class BoardGrid
    {
        private const int Unit = 1000;
        // The height of an equilateral triangle, which keeps all six neighbours of a hexagon one unit away.
        private const int HexRowHeight = 866;

        private int RowHeight => Shape == GridShape.Hex ? HexRowHeight : Unit;

        /// <summary>A cell's column, from 1 at the left.</summary>
        public int ColumnOf(int cell) => (cell - 1) % Columns + 1;

        /// <summary>A cell's row, from 1 at the bottom.</summary>
        public int RowOf(int cell) => (cell - 1) / Columns + 1;

        /// <summary>The cell in this column and row, or 0 if the board has none there.</summary>
        public int CellAt(int column, int row)
        {
            if (column < 1 || column > Columns || row < 1 || row > Rows) return 0;
            int cell = (row - 1) * Columns + column;
            return MissingList.Contains(cell) ? 0 : cell;
        }

        /// <summary>A cell's centre. Cell 1 is at the origin, and cells that share an edge are one unit apart.</summary>
        public ArenaPoint PositionOf(int cell) =>
            new((ColumnOf(cell) - 1) * Unit + Indent(RowOf(cell)), (RowOf(cell) - 1) * RowHeight);

        /// <summary>The cell that covers a position, as <see cref="PositionOf"/> lays them out, or 0.</summary>
        public int CellAt(ArenaPoint position)
        {
            int rowBelow = (int)Math.Floor((double)position.Y / RowHeight) + 1;
            (int Column, double Distance) below = NearestInRow(position, rowBelow);
            (int Column, double Distance) above = NearestInRow(position, rowBelow + 1);
            return below.Distance <= above.Distance ? CellAt(below.Column, rowBelow) : CellAt(above.Column, rowBelow + 1);
        }

        private (int Column, double Distance) NearestInRow(ArenaPoint position, int row)
        {
            double x = (double)position.X - Indent(row), steps = Math.Round(x / Unit);
            double across = x - steps * Unit, up = position.Y - (row - 1.0) * RowHeight;
            return ((int)steps + 1, Math.Sqrt(across * across + up * up));
        }

        private int Indent(int row) => Shape == GridShape.Hex && row % 2 == 0 ? Unit / 2 : 0;
    }
}
