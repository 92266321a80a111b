%% relay_tree NODES SIZE TRIPS: a tree goes round a ring of processes, and each changes one path
%% of it. Every send copies the tree.
-module(relay_tree).
-export([main/1]).

main(Arguments) ->
    [Nodes, Size, Trips] = [list_to_integer(Text) || Text <- Arguments],
    Hops = Size * Trips,
    Main = self(),
    Relays = [spawn(fun() -> relay(Main, Id, Nodes) end) || Id <- lists:seq(1, Size)],
    [First | Others] = Relays,
    [Relay ! {link, Next} || {Relay, Next} <- lists:zip(Relays, Others ++ [First])],
    First ! {carry, build(0, Nodes), 0, Hops},
    receive
        {finished, Weight} -> io:format("~b hops, weight ~b~n", [Hops, Weight])
    end.

relay(Main, Id, Nodes) ->
    receive
        {link, Next} -> carry(Main, Id, Nodes, Next)
    end.

carry(Main, Id, Nodes, Next) ->
    receive
        {carry, Tree, Hops, Hops} ->
            Main ! {finished, weigh(Tree)};
        {carry, Tree, Hop, Hops} ->
            Next ! {carry, add(Tree, Hop * 7919 rem Nodes, Id), Hop + 1, Hops},
            carry(Main, Id, Nodes, Next)
    end.

build(Low, Low) ->
    tip;
build(Low, High) ->
    Mid = (Low + High) div 2,
    {build(Low, Mid), Mid, 1, build(Mid + 1, High)}.

add(tip, _Wanted, _Amount) ->
    tip;
add({Left, Key, Count, Right}, Wanted, Amount) when Wanted < Key ->
    {add(Left, Wanted, Amount), Key, Count, Right};
add({Left, Key, Count, Right}, Wanted, Amount) when Wanted > Key ->
    {Left, Key, Count, add(Right, Wanted, Amount)};
add({Left, Key, Count, Right}, _Wanted, Amount) ->
    {Left, Key, Count + Amount, Right}.

weigh(tip) ->
    0;
weigh({Left, Key, Count, Right}) ->
    weigh(Left) + Key * Count + weigh(Right).
