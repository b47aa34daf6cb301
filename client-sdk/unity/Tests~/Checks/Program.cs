using System.Reflection;
using Carom.Checks;

const string Usage = """
    Usage: check                  every check that needs no server
           check NAME [URL...]    those whose Class.Method starts with NAME, and that take these arguments
           check --benchmark      what a frame costs

    Example: client-sdk/unity/Tests~/check Timeline
    """;

if (args is ["--benchmark"]) return Benchmark.Run();
if (args is ["--help" or "-h"])
{
    Console.WriteLine(Usage);
    return 0;
}

// NuGet may be out of reach, so there is no framework: a check is a public method of a class
// named ...Checks, and one that needs a server takes its address first.
object[] server = args.Skip(1).ToArray<object>();
var checks = (
    from type in Assembly.GetExecutingAssembly().GetTypes()
    where type.Name.EndsWith("Checks")
    from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
    let name = $"{type.Name}.{method.Name}"
    where name.StartsWith(args.FirstOrDefault("")) && method.GetParameters().Length == server.Length
    select (name, method)).ToList();
if (checks.Count == 0)
{
    Console.Error.WriteLine($"No check fits {string.Join(' ', args)}.\n{Usage}");
    return 2;
}

int failed = 0;
foreach ((string name, MethodInfo method) in checks)
{
    try
    {
        long started = Environment.TickCount64;
        Engine.SavedPrefs.Clear();
        Engine.Launch();
        method.Invoke(null, server);
        Expect.Same("", string.Join("\n", Engine.Errors));
        Console.WriteLine($"ok      {name} ({Environment.TickCount64 - started} ms)");
    }
    catch (Exception error)
    {
        failed++;
        Console.WriteLine($"FAILED  {name}\n{(error as TargetInvocationException)?.InnerException ?? error}");
    }
}
Console.WriteLine($"{checks.Count - failed} passed, {failed} failed");
return failed == 0 ? 0 : 1;
