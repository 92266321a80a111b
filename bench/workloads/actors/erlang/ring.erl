%% ring SIZE HOPS: one token goes round a ring of processes.
-module(ring).
-export([main/1]).

main(Arguments) ->
    [Size, Hops] = [list_to_integer(Text) || Text <- Arguments],
    Main = self(),
    Stations = [spawn(fun() -> station(Main, Id) end) || Id <- lists:seq(1, Size)],
    [First | Others] = Stations,
    [Station ! {link, Next} || {Station, Next} <- lists:zip(Stations, Others ++ [First])],
    First ! {pass, Hops, 0},
    receive
        {stopped, Last, Sum} -> io:format("stopped at ~b, sum ~b~n", [Last, Sum])
    end.

station(Main, Id) ->
    receive
        {link, Next} -> pass_on(Main, Id, Next)
    end.

pass_on(Main, Id, Next) ->
    receive
        {pass, 0, Sum} ->
            Main ! {stopped, Id, Sum};
        {pass, HopsLeft, Sum} ->
            Next ! {pass, HopsLeft - 1, Sum + Id},
            pass_on(Main, Id, Next)
    end.
