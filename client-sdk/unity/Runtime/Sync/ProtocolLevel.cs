namespace Carom.Transports
{
    /// <summary>The protocol level that this client offers. Only a transport of your own needs it.</summary>
    public static class ProtocolLevel
    {
        internal const string Number = "2";

        /// <summary>What to offer in place of a plain subprotocol. A server names the first that it knows.</summary>
        public static string[] Offers(string subprotocol) => new[] { $"{subprotocol}.level{Number}", subprotocol };
    }
}
