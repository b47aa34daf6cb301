using System;
using System.Collections.Generic;
using Carom.Wire;

namespace Carom
{
    // A view never changes. Each result makes a new one that shares its untouched entities, so a
    // timeline can show an old view while the match has moved on.
    public sealed partial class MatchView
    {
        internal static readonly MatchView Empty = new();

        /// <summary>The window for a command to name: 0 in a game with no phases.</summary>
        internal int WindowId => Window?.Id ?? 0;

        /// <summary>The entity with this id, or null if it is not in this view.</summary>
        public GameEntity Find(int id)
        {
            int index = IndexOf(id);
            return index < 0 ? null : EntitiesList[index];
        }

        /// <summary>
        /// A new list of what this view shows of a zone, in the zone's order. The stack and a deck start at the top.
        /// </summary>
        /// <param name="seat">Only this seat's. With none, all are listed, seat by seat and then the neutral ones.</param>
        public List<GameEntity> CardsIn(CardZone zone, int? seat = null)
        {
            List<GameEntity> cards =
                EntitiesList.FindAll(entity => entity.Zone == zone && (seat == null || entity.BelongsTo(seat)));
            cards.Sort((a, b) => PlaceInOrder(a).CompareTo(PlaceInOrder(b)));
            return cards;
        }

        /// <summary>
        /// The next revision's view, or null if the result does not fit this one or a hash is wrong.
        /// </summary>
        internal MatchView After(StepResult result)
        {
            MatchView next = result.Delta == null ? this : Apply(result.Delta);
            return next != null && ViewHash.Fits(next, result.ViewHash, result.ExtendedHash) ? next : null;
        }

        // The seats' plays share the stack's one order.
        private static (int Owner, int Lane, int Slot, int Id) PlaceInOrder(GameEntity entity) =>
            entity.Zone == CardZone.Stack
                ? (0, 0, entity.Slot, entity.Id)
                : (entity.Neutral ? int.MaxValue : entity.Owner, entity.Lane, entity.Slot, entity.Id);

        private MatchView Apply(ViewDelta delta)
        {
            var next = new MatchView { Turn = delta.Turn, Window = delta.Window, Format = Format };
            next.ZoneCountsList.AddRange(delta.ZoneCounts);
            next.SeatsList.AddRange(delta.Seats);
            next.EntitiesList.AddRange(EntitiesList);
            foreach (int id in delta.Removed)
            {
                int index = next.IndexOf(id);
                if (index < 0) return null;
                next.EntitiesList.RemoveAt(index);
            }
            foreach (GameEntity entity in delta.Entities) next.Put(entity);
            foreach (EntityPatch patch in delta.Patches)
            {
                int index = next.IndexOf(patch.Id);
                if (index < 0) return null;
                next.EntitiesList[index] = next.EntitiesList[index].With(patch);
            }
            return next;
        }

        /// <summary>This view with one more entity.</summary>
        internal MatchView With(GameEntity entity)
        {
            var next = new MatchView { Turn = Turn, Window = Window, Format = Format };
            next.ZoneCountsList.AddRange(ZoneCountsList);
            next.SeatsList.AddRange(SeatsList);
            next.EntitiesList.AddRange(EntitiesList);
            next.Put(entity);
            return next;
        }

        /// <summary>Reports each entity that differs, as (before, after) with null for "not there".</summary>
        internal void Compare(MatchView next, Action<GameEntity, GameEntity> differs)
        {
            foreach (GameEntity before in EntitiesList)
            {
                if (next.IndexOf(before.Id) < 0) differs(before, null);
            }
            foreach (GameEntity after in next.EntitiesList)
            {
                GameEntity before = Find(after.Id);
                if (before == null || !Codec.Alike(before, after)) differs(before, after);
            }
        }

        private void Put(GameEntity entity)
        {
            int index = IndexOf(entity.Id);
            if (index < 0) EntitiesList.Insert(~index, entity);
            else EntitiesList[index] = entity;
        }

        // As List.BinarySearch: the complement of where it belongs, if it is missing.
        private int IndexOf(int id)
        {
            int low = 0, high = EntitiesList.Count;
            while (low < high)
            {
                int middle = (low + high) / 2;
                if (EntitiesList[middle].Id == id) return middle;
                if ((uint)EntitiesList[middle].Id < (uint)id) low = middle + 1;
                else high = middle;
            }
            return ~low;
        }
    }
}
