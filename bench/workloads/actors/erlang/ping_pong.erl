%% ping_pong TRIPS: two processes and one message in flight.
-module(ping_pong).
-export([main/1]).

main([TripsText]) ->
    Trips = list_to_integer(TripsText),
    Main = self(),
    Partner = spawn(fun pong/0),
    spawn(fun() -> Main ! {finished, ping(Partner, Trips, 0, 0)} end),
    receive
        {finished, Sum} -> io:format("~b round trips, sum ~b~n", [Trips, Sum])
    end.

pong() ->
    receive
        {ping, From, Serial} ->
            From ! {pong, Serial rem 7},
            pong()
    end.

ping(_Partner, Trips, Trips, Sum) ->
    Sum;
ping(Partner, Trips, Done, Sum) ->
    Partner ! {ping, self(), Done},
    receive
        {pong, Answer} -> ping(Partner, Trips, Done + 1, Sum + Answer)
    end.
