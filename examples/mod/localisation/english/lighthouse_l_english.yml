l_english:
 lighthouse.1.name:0 "The Last Lighthouse"
 lighthouse.1.desc:0 "At the edge of [Root.GetName] space, a tower still blinks for ships that stopped coming long ago."
 lighthouse.1.repair:0 "Send a repair crew."
 lighthouse.1.salvage:0 "Strip it for parts."
 lighthouse.2.name:0 "A Light in the Dark"
 lighthouse.2.desc:0 "The lenses are ground and the reactor hums. The $lighthouse_beacon$ waits for our word."
 lighthouse.2.light:0 "Light it."
 lighthouse_beacon:0 "Ancient Beacon"
