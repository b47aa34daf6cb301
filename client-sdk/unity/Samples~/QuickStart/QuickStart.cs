using System.Linq;
using Carom;
using UnityEngine;

public class QuickStart : MonoBehaviour {
    public string server = "http://127.0.0.1:7700";
    async void Start() {
        var client = CaromRunner.Create(server).Client;
        await client.SignInAsGuestAsync();
        var open = (await client.GetOpenMatchesAsync()).FirstOrDefault(info => info.Ruleset == "duel");
        using var match = await (open == null ? client.PlayBotAsync("duel", slow: SlowClocks.Untimed) : client.JoinAsync(open.MatchId));
        match.EventHappened += e => Debug.Log($"{e.Kind} {e.Amount}");
        match.Ended += end => Debug.Log(end.PlacingOf(match.Seat)?.Result == SeatResult.Won ? "You won" : "You did not win");
        match.Ready();
        while (await match.NextMoveAsync())
            if (match.Options.Plays.FirstOrDefault(p => p.Aim == AimKind.Direction) is PlayOption shot)
                match.Play(shot, shot.Targets.FirstOrDefault(), aim: new ArenaPoint(0, 1000));
            else match.EndTurn();
    }
}
