%% fan_in PRODUCERS EACH: many processes and one mailbox.
-module(fan_in).
-export([main/1]).

main(Arguments) ->
    [Producers, Each] = [list_to_integer(Text) || Text <- Arguments],
    Expected = Producers * Each,
    Main = self(),
    Collect = fun() -> Main ! {finished, collect(Expected, 0)} end,
    %% The mailbox grows long. Off the heap, garbage collection does not go through it.
    Collector = spawn_opt(Collect, [{message_queue_data, off_heap}]),
    [spawn(fun() -> produce(Id, Collector, 0, Each) end) || Id <- lists:seq(1, Producers)],
    receive
        {finished, Sum} -> io:format("~b messages, sum ~b~n", [Expected, Sum])
    end.

collect(0, Sum) ->
    Sum;
collect(Waiting, Sum) ->
    receive
        {take, Number} -> collect(Waiting - 1, Sum + Number)
    end.

produce(_Id, _Collector, Count, Count) ->
    ok;
produce(Id, Collector, Sent, Count) ->
    Collector ! {take, Id * Sent rem 1000},
    produce(Id, Collector, Sent + 1, Count).
