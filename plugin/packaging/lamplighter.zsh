#compdef lamplighter
# Completion of lamplighter(1) for zsh. It is installed as _lamplighter.

local curcontext=$curcontext state state_descr line
local -A opt_args
local house='house:_files -g "*.(yaml|yml)(-.)"'
local help='(- : *)'--help'[print the options]'
local -a commands=(
  'run:run a house and serve its dashboard and API'
  'check:report every error in a house or a pack'
  'entities:list the devices that the hubs offer'
  'test:run scenarios on a simulated clock'
  'eval:evaluate an expression'
  'why:say why something changed, or did not'
  'replay:feed the journal to the edited house'
  'verify:prove or break the invariants, and look for trouble'
  'import:turn the automations of Home Assistant into a house'
  'backtest:compare the imported rules with the history'
  'shadow:list the evidence on the rules in shadow'
  'take-over:turn automations off, and their rules on'
  'hand-back:put rules back in shadow'
  'init:start a new house'
  'backup:copy the saved state'
  'schema:print the JSON Schema of a house'
)

_arguments -C $help '(- : *)--version[print the version]' '1: :->command' '*:: :->argument' && return

if [[ $state == command ]]; then
  _describe command commands
  return
fi

curcontext=${curcontext%:*:*}:lamplighter-$words[1]:
case $words[1] in
  run)
    _arguments $help "1:$house" \
      '--listen=[where to listen]:address and port:' \
      '--data=[where state is saved]:folder:_files -/' \
      '--last-good[start from the last good house if this one has an error]' \
      '--tls-cert=[serve HTTPS with this certificate]:file:_files' \
      '--tls-key=[its private key]:file:_files' \
      '*--trusted-proxy=[a proxy whose users are all administrators]:address:' \
      '--admins-from=[ask Home Assistant who its administrators are]:WebSocket URL:' \
      '(-v --verbose)'{-v,--verbose}'[also log debug messages]'
    ;;
  check)
    _arguments $help "*:$house" '--online[also check against what the hubs have]'
    ;;
  entities)
    _arguments $help "1:$house"
    ;;
  test)
    _arguments $help "*:$house" \
      '--only=[only scenarios with this in their names]:text:' \
      '--junit=[also write JUnit XML]:file:_files'
    ;;
  eval)
    _arguments $help '1:expression:' \
      "(--jsonl)--house=[use the names of this house]:$house" \
      '(1 --house)--jsonl[read expressions as lines of JSON]'
    ;;
  why)
    _arguments $help '1:entity, variable or rule:' "2:$house" \
      '--at=[explain that moment]:time:' \
      '--last=[list so many of its latest events]:count:' \
      '--data=[the data folder]:folder:_files -/'
    ;;
  replay)
    _arguments $help "1:$house" \
      '--since=[the start of the stretch]:time:' \
      '--until=[its end]:time:' \
      '--data=[the data folder]:folder:_files -/' \
      '--export[print it as a scenario]'
    ;;
  verify)
    _arguments $help "1:$house" \
      '--budget=[the time for the whole house]:duration:' \
      '--only=[just this invariant]:name:' \
      '--seed=[for the random walks]:number:' \
      '--walks=[how many random walks]:count:'
    ;;
  import)
    _arguments $help '1:hub:(home-assistant)' '2:folder or address:_files' \
      '--into=[the folder of the house]:folder:_files -/' \
      '--report=[also write the report as JSON]:file:_files' \
      '--url=[the address that the house is to connect to]:URL:'
    ;;
  backtest)
    _arguments $help "1:$house" '--since=[the start of the stretch]:time:' \
      '--report=[also write the report as JSON]:file:_files'
    ;;
  shadow)
    _arguments $help '--server=[the running house]:URL:' '--ca-file=[a certificate to trust]:file:_files'
    ;;
  take-over)
    _arguments $help '*:rule:' '--server=[the running house]:URL:' '--ca-file=[a certificate to trust]:file:_files'
    ;;
  hand-back)
    _arguments $help '*:rule:' '--server=[the running house]:URL:' '--ca-file=[a certificate to trust]:file:_files'
    ;;
  init)
    _arguments $help '1:folder:_files -/'
    ;;
  backup)
    _arguments $help "1:$house" '2:copy:_files' '--data=[the data folder]:folder:_files -/'
    ;;
  schema)
    _arguments $help '--markdown[print the tables of keys]'
    ;;
esac
