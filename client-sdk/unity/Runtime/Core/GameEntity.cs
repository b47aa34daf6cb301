using Carom.Wire;

namespace Carom
{
    public sealed partial class GameEntity
    {
        /// <summary>
        /// Whether this seat controls it. Prefer this to comparing <see cref="Owner"/>, which is 0 for a neutral entity.
        /// </summary>
        public bool BelongsTo(int? seat) => !Neutral && Owner == seat;

        internal int Stat(int index) => index >= 0 && index < Stats.Count ? Stats[index] : 0;

        // Copied by way of the codec, so that a field added to the wire is never forgotten here.
        internal GameEntity With(EntityPatch patch)
        {
            GameEntity next = Codec.Decode(Codec.Encode(this), new GameEntity());
            next.Position = patch.Position ?? Position;
            if (patch.Stats.Count > 0)
            {
                next.StatsList.Clear();
                next.StatsList.AddRange(patch.Stats);
            }
            return next;
        }
    }
}
