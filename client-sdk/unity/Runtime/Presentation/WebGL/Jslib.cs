#if UNITY_WEBGL && !UNITY_EDITOR
using System.Runtime.InteropServices;

namespace Carom.Transports
{
    /// <summary>The functions of CaromSockets.jslib.</summary>
    internal static class Jslib
    {
        [DllImport("__Internal")]
        public static extern int CaromSocketOpen(string url, string subprotocols, int maxQueued, int maxBytes);

        [DllImport("__Internal")]
        public static extern int CaromSocketHasOpened(int id);

        [DllImport("__Internal")]
        public static extern int CaromSocketCloseCode(int id);

        [DllImport("__Internal")]
        public static extern void CaromSocketSend(int id, byte[] bytes, int length);

        [DllImport("__Internal")]
        public static extern int CaromSocketNextLength(int id);

        [DllImport("__Internal")]
        public static extern void CaromSocketTake(int id, [Out] byte[] bytes);

        [DllImport("__Internal")]
        public static extern void CaromSocketClose(int id);
    }
}
#endif
