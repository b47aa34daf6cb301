using System.Collections.Generic;

namespace Carom.Wire
{
    /// <summary>CRC-32 over the two field lists that view.proto freezes for <c>carom.v1</c>.</summary>
    internal struct ViewHash
    {
        private static readonly uint[] Table = MakeTable();
        private static readonly PlayWindow NoWindow = new();
        private uint _crc;

        public static uint Of(MatchView view)
        {
            var hash = new ViewHash { _crc = uint.MaxValue };
            hash.Add(view.Turn);
            hash.Add(view.Seats.Count);
            foreach (SeatView seat in view.SeatsList) hash.Add(seat);
            hash.Add(view.Entities.Count);
            foreach (GameEntity entity in view.EntitiesList) hash.Add(entity);
            return ~hash._crc;
        }

        /// <summary>The hash of the fields of level 2.</summary>
        public static uint Extended(MatchView view)
        {
            var hash = new ViewHash { _crc = uint.MaxValue };
            hash.Add(view.Window ?? NoWindow);
            hash.Add(view.ZoneCountsList);
            hash.Add(view.Seats.Count);
            foreach (SeatView seat in view.SeatsList)
            {
                hash.Add(seat.Passed ? 1 : 0);
                hash.Add(seat.ZoneCountsList);
                hash.Add(seat.MemoriesList);
                hash.Add(seat.Team);
                hash.Add(seat.Eliminated ? 1 : 0);
            }
            hash.Add(view.Entities.Count);
            foreach (GameEntity entity in view.EntitiesList) hash.AddExtended(entity);
            return ~hash._crc;
        }

        /// <summary>Whether a view has the hashes that the server gave for it.</summary>
        public static bool Fits(MatchView view, uint hash, uint? extendedHash) =>
            Of(view) == hash && (extendedHash == null || Extended(view) == extendedHash);

        private void Add(SeatView seat)
        {
            Add(seat.ResourcesList);
            Add(seat.DeckCount);
            Add(seat.HandCount);
            Add(seat.SecretCount);
            Add(seat.DiscardCount);
            Add(seat.Acts ? 1 : 0);
            Add(seat.Choosing ? 1 : 0);
        }

        private void Add(GameEntity entity)
        {
            Add(entity.Id);
            Add(entity.Card + 1 ?? 0);
            Add(entity.Owner);
            Add((int)entity.Zone);
            Add(entity.StatsList);
            Add(entity.TagsList);
            Add(entity.Position != null ? 1 : 0);
            Add(entity.Position?.X ?? 0);
            Add(entity.Position?.Y ?? 0);
            Add(entity.Lane);
            Add(entity.Slot);
        }

        private void Add(PlayWindow window)
        {
            Add(window.Id);
            Add(window.Phase);
            Add((int)window.Policy);
            Add(window.Secret ? 1 : 0);
            Add(window.Response ? 1 : 0);
            Add(window.Round);
            Add(window.ActiveSeat);
        }

        private void AddExtended(GameEntity entity)
        {
            Add(entity.Neutral ? 1 : 0);
            Add(entity.DeclaredZone);
            Add(entity.Cell);
            Add(entity.Closed ? 1 : 0);
            Add(entity.MemoriesList);
            Add(entity.Stacked != null ? 1 : 0);
            if (entity.Stacked is not StackedPlay play) return;
            Add(play.Ability);
            Add(play.Holder);
            Add(play.Mode);
            Add(play.TargetsList);
            Add(play.Paid);
            Add(play.Lane);
            Add(play.Cell);
        }

        private void Add(List<GameMemory> memories)
        {
            Add(memories.Count);
            foreach (GameMemory memory in memories)
            {
                Add(memory.Name);
                Add(memory.Number);
                Add(memory.EntitiesList);
                Add(memory.CardsList);
                Add(memory.CellsList);
                Add(memory.AnswersList);
            }
        }

        private void Add(List<int> words)
        {
            Add(words.Count);
            foreach (int word in words) Add(word);
        }

        private void Add(int word)
        {
            _crc ^= (uint)word;
            for (int i = 0; i < 4; i++) _crc = Table[_crc & 0xff] ^ _crc >> 8;
        }

        private static uint[] MakeTable()
        {
            var table = new uint[256];
            for (uint i = 0; i < table.Length; i++)
            {
                uint crc = i;
                for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
                table[i] = crc;
            }
            return table;
        }
    }
}
