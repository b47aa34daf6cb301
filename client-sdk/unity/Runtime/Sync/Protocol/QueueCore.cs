using Carom.Wire;

namespace Carom.Protocol
{
    /// <summary>One player's wait for a match. Its last notice is Paired or Bye.</summary>
    internal sealed class QueueCore : LinkCore
    {
        private bool _leaving;
        private Repeat _leave;

        public QueueCore(Hello hello) : base(hello) { }

        /// <summary>Asks to stop waiting. The last notice tells whether pairing came first.</summary>
        public void Leave(long nowMs)
        {
            _leaving = true;
            Tick(nowMs);
        }

        protected override void HandleMessage(long nowMs, object message)
        {
            if (message is Paired) Stop(message);
            if (message is not Waiting) return;
            Welcome();
            Notices.Enqueue(message);
        }

        protected override void SendDue(long nowMs)
        {
            if (_leave.FireIf(_leaving && IsOpen, nowMs, Clock.RttMs))
            {
                Send(new ClientFrame { LeaveQueue = new LeaveQueue() });
            }
        }
    }
}
