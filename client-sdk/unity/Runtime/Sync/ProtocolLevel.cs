namespace Carom
{
    /// <summary>The protocol level that this client offers.</summary>
    internal static class ProtocolLevel
    {
        public const string Number = "2";

        /// <summary>What to offer in place of a plain subprotocol. A server names the first that it knows.</summary>
        public static string[] Offers(string subprotocol) => new[] { $"{subprotocol}.level{Number}", subprotocol };
    }
}
