# Completion of lamplighter(1) for fish.

# The command is the first word; a later one, such as a house named test, is not.
function __lamplighter_is
    set -l words (commandline -opc)
    contains -- "$words[2]" $argv
end

complete -c lamplighter -l help -s h -d 'Print the options'
complete -c lamplighter -n __fish_use_subcommand -l version -d 'Print the version'

complete -c lamplighter -n __fish_use_subcommand -f -a run -d 'Run a house and serve its dashboard and API'
complete -c lamplighter -n __fish_use_subcommand -f -a check -d 'Report every error in a house or a pack'
complete -c lamplighter -n __fish_use_subcommand -f -a entities -d 'List the devices that the hubs offer'
complete -c lamplighter -n __fish_use_subcommand -f -a test -d 'Run scenarios on a simulated clock'
complete -c lamplighter -n __fish_use_subcommand -f -a eval -d 'Evaluate an expression'
complete -c lamplighter -n __fish_use_subcommand -f -a why -d 'Say why something changed, or did not'
complete -c lamplighter -n __fish_use_subcommand -f -a replay -d 'Feed the journal to the edited house'
complete -c lamplighter -n __fish_use_subcommand -f -a verify -d 'Prove or break the invariants, and look for trouble'
complete -c lamplighter -n __fish_use_subcommand -f -a import -d 'Turn the automations of Home Assistant into a house'
complete -c lamplighter -n __fish_use_subcommand -f -a backtest -d 'Compare the imported rules with the history'
complete -c lamplighter -n __fish_use_subcommand -f -a shadow -d 'List the evidence on the rules in shadow'
complete -c lamplighter -n __fish_use_subcommand -f -a take-over -d 'Turn automations off, and their rules on'
complete -c lamplighter -n __fish_use_subcommand -f -a hand-back -d 'Put rules back in shadow'
complete -c lamplighter -n __fish_use_subcommand -f -a init -d 'Start a new house'
complete -c lamplighter -n __fish_use_subcommand -f -a backup -d 'Copy the saved state'
complete -c lamplighter -n __fish_use_subcommand -f -a schema -d 'Print the JSON Schema of a house'

complete -c lamplighter -n '__lamplighter_is eval schema shadow take-over hand-back' -f
complete -c lamplighter -n '__lamplighter_is run why replay backup' -l data -x -a '(__fish_complete_directories)' -d 'The data folder'
complete -c lamplighter -n '__lamplighter_is run' -l listen -x -d 'Where to listen'
complete -c lamplighter -n '__lamplighter_is run' -l last-good -d 'Start from the last good house if this one has an error'
complete -c lamplighter -n '__lamplighter_is run' -l tls-cert -r -d 'Serve HTTPS with this certificate'
complete -c lamplighter -n '__lamplighter_is run' -l tls-key -r -d 'Its private key'
complete -c lamplighter -n '__lamplighter_is run' -l trusted-proxy -x -d 'A proxy whose users are all administrators'
complete -c lamplighter -n '__lamplighter_is run' -l admins-from -x -d 'Ask Home Assistant who its administrators are'
complete -c lamplighter -n '__lamplighter_is run' -l verbose -s v -d 'Also log debug messages'
complete -c lamplighter -n '__lamplighter_is check' -l online -d 'Also check against what the hubs have'
complete -c lamplighter -n '__lamplighter_is test' -l only -x -d 'Only scenarios with this in their names'
complete -c lamplighter -n '__lamplighter_is test' -l junit -r -d 'Also write JUnit XML'
complete -c lamplighter -n '__lamplighter_is eval' -l house -r -F -d 'Use the names of this house'
complete -c lamplighter -n '__lamplighter_is eval' -l jsonl -d 'Read expressions as lines of JSON'
complete -c lamplighter -n '__lamplighter_is why' -l at -x -d 'Explain that moment'
complete -c lamplighter -n '__lamplighter_is why' -l last -x -d 'List so many of its latest events'
complete -c lamplighter -n '__lamplighter_is replay backtest' -l since -x -d 'The start of the stretch'
complete -c lamplighter -n '__lamplighter_is replay' -l until -x -d 'Its end'
complete -c lamplighter -n '__lamplighter_is replay' -l export -d 'Print it as a scenario'
complete -c lamplighter -n '__lamplighter_is verify' -l budget -x -d 'The time for the whole house'
complete -c lamplighter -n '__lamplighter_is verify' -l only -x -d 'Just this invariant'
complete -c lamplighter -n '__lamplighter_is verify' -l seed -x -d 'For the random walks'
complete -c lamplighter -n '__lamplighter_is verify' -l walks -x -d 'How many random walks'
complete -c lamplighter -n '__lamplighter_is import' -a home-assistant
complete -c lamplighter -n '__lamplighter_is import' -l into -x -a '(__fish_complete_directories)' -d 'The folder of the house'
complete -c lamplighter -n '__lamplighter_is import' -l url -x -d 'The address that the house is to connect to'
complete -c lamplighter -n '__lamplighter_is import backtest' -l report -r -d 'Also write the report as JSON'
complete -c lamplighter -n '__lamplighter_is shadow take-over hand-back' -l server -x -d 'The running house'
complete -c lamplighter -n '__lamplighter_is shadow take-over hand-back' -l ca-file -r -d 'A certificate to trust'
complete -c lamplighter -n '__lamplighter_is schema' -l markdown -d 'Print the tables of keys'
