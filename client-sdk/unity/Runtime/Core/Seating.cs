namespace Carom
{
    public sealed partial class Seating
    {
        /// <summary>A seating by its teams' sizes, largest first: (1, 1, 1) is three seats each alone.</summary>
        public Seating(params int[] teamSizes) => TeamSizesList.AddRange(teamSizes);
    }
}
