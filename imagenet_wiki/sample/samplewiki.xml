<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.mediawiki.org/xml/export-0.11/ http://www.mediawiki.org/xml/export-0.11.xsd" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Sample Wiki (made up)</sitename>
    <dbname>samplewiki</dbname>
    <base>https://sample.invalid/wiki/Main_Page</base>
    <generator>Made up for imagenet-wiki: no page is Wikipedia's</generator>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Main Page</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>1001</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1001</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="210" sha1="72kj8du9yensajyrn86kfdki3nkxrun" xml:space="preserve">'''This wiki is made up.''' It is the sample that comes with imagenet-wiki. Its pages were written for that purpose by a language model, its references and revisions are invented, and none of it is Wikipedia's.</text>
      <sha1>72kj8du9yensajyrn86kfdki3nkxrun</sha1>
    </revision>
  </page>
  <page>
    <title>Tench</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>1002</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1002</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="849" sha1="cq95y89q9gd2oz8ruw08s5kfpbgi9n3" xml:space="preserve">{{Short description|Species of freshwater fish}}
{{Speciesbox
| name = Tench
| genus = Tinca
| species = tinca
}}
The '''tench''' (''Tinca tinca'') is a [[freshwater fish]] of the carp order that lives in slow rivers and weedy lakes across Europe and western Asia.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Tench |year=2020}}&lt;/ref&gt;

== Description ==
The tench has a thick, deep body covered in tiny scales and a heavy coat of slime. Its back is dark olive green, fading to gold on the belly. All the fins are dark and rounded, and the tail is almost square. The eyes are small and orange-red, and a short barbel hangs at each corner of the mouth. Adults grow to {{convert|70|cm|in}}.

== Angling ==
Anglers catch it at dawn in summer. It survives in water with very little oxygen.

== References ==
{{Reflist}}

[[Category:Cyprinid fish]]</text>
      <sha1>cq95y89q9gd2oz8ruw08s5kfpbgi9n3</sha1>
    </revision>
  </page>
  <page>
    <title>Goldfish</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>1003</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1003</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="849" sha1="7ci3dltm2b1obl4l1rj2yvcjmfsyt83" xml:space="preserve">{{Short description|Freshwater fish kept in ponds and aquariums}}
{{Speciesbox
| name = Goldfish
| genus = Carassius
| species = auratus
}}
The '''goldfish''' (''Carassius auratus'') is a small [[freshwater fish]] of the carp family, and one of the commonest aquarium pets.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Goldfish |year=2020}}&lt;/ref&gt;

== Description ==
Most goldfish are bright orange or red with shiny scales, though white, black and mottled fish are bred too. The body is short and plump, with a long dorsal fin and a forked, translucent tail. Fancy breeds have flowing double tails and bulging eyes. In a tank they reach {{convert|10|to|20|cm|in}}.

== History ==
It was first bred for colour in China, more than a thousand years ago.

== References ==
{{Reflist}}

[[Category:Cyprinid fish]]
[[Category:Domesticated animals]]</text>
      <sha1>7ci3dltm2b1obl4l1rj2yvcjmfsyt83</sha1>
    </revision>
  </page>
  <page>
    <title>Flamingo</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>1004</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1004</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="802" sha1="aaonp7vekcncrzgyziu3mgzfi9e7m0z" xml:space="preserve">{{Short description|Family of pink wading birds}}
{{Other uses|Flamingo (album)}}
{{Automatic taxobox
| name = Flamingos
| taxon = Phoenicopteridae
}}
'''Flamingos''' are large [[wading bird]]s that feed in flocks in salty lakes and lagoons.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Flamingo |year=2020}}&lt;/ref&gt;

== Description ==
A flamingo has pink to scarlet plumage, with black flight feathers that show when the wings open. The neck is long and curved like an S, and the thin pink legs end in webbed feet. The thick bill bends sharply down and has a black tip. It stands {{convert|80|to|145|cm|in}} tall, often on one leg.

== Feeding ==
The bird sieves shrimps and algae with its head upside down, and takes its colour from them.

== References ==
{{Reflist}}

[[Category:Wading birds]]</text>
      <sha1>aaonp7vekcncrzgyziu3mgzfi9e7m0z</sha1>
    </revision>
  </page>
  <page>
    <title>Crane (bird)</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>1005</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1005</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="780" sha1="2w2iljk1mjxkyxphekjc2bmmubmw8ve" xml:space="preserve">{{Short description|Family of large, long-legged birds}}
{{Automatic taxobox
| name = Cranes
| taxon = Gruidae
}}
'''Cranes''' are a family of large, long-necked [[wading bird]]s of marshes and open plains, found in many parts of the world.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Crane (bird) |year=2020}}&lt;/ref&gt;

== Description ==
Cranes have grey or white plumage, long dark legs and a straight, pointed bill. Many have a patch of bare red skin on the crown and black feathers on the throat. Drooping plumes hang over the short tail. They fly on broad wings with the neck stretched out. The tallest stands {{convert|1.8|m|ft}} high.

== Behaviour ==
Pairs dance with leaps and bows, and their calls carry far.

== References ==
{{Reflist}}

[[Category:Wading birds]]</text>
      <sha1>2w2iljk1mjxkyxphekjc2bmmubmw8ve</sha1>
    </revision>
  </page>
  <page>
    <title>Crane (machine)</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>1006</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1006</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="819" sha1="bw379up8alh9ucke07dque2j1lkj05c" xml:space="preserve">{{Short description|Machine for lifting heavy loads}}
{{Infobox machine
| name = Crane
| classification = Lifting device
}}
A '''crane''' is a machine that lifts and moves heavy objects with cables and pulleys hung from a pivoted boom.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Crane (machine) |year=2020}}&lt;/ref&gt;

== Description ==
A tower crane has a tall steel lattice mast and a long horizontal arm, usually painted yellow or red. A hook hangs from wire ropes, concrete blocks balance the short end, and the driver sits in a glass cab. Mobile cranes carry a telescopic boom on a wheeled truck. The mast may rise {{convert|80|m|ft}} above a building site.

== History ==
Builders in ancient Greece used wooden cranes turned by people or donkeys.

== References ==
{{Reflist}}

[[Category:Lifting equipment]]</text>
      <sha1>bw379up8alh9ucke07dque2j1lkj05c</sha1>
    </revision>
  </page>
  <page>
    <title>Sorrel (horse)</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>1007</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1007</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="759" sha1="jsll1m8h487474uddw3hcw4otkfv3xz" xml:space="preserve">{{Short description|Reddish coat colour of horses}}
{{Infobox horse color
| name = Sorrel
| base = Chestnut
}}
A '''sorrel''' is a [[horse]] with a brownish orange or light reddish coat, one of the commonest colours in horses.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Sorrel (horse) |year=2020}}&lt;/ref&gt;

== Description ==
The smooth coat is copper red to light brown all over, with no black hair. The long mane and tail match the body or are a paler flaxen. Many sorrels have a white blaze on the face and white socks above the hooves. A riding horse stands about {{convert|1.5|m|ft}} at the shoulder.

== Name ==
The word is usual in the American West. Elsewhere such a horse is called a chestnut.

== References ==
{{Reflist}}

[[Category:Horses]]</text>
      <sha1>jsll1m8h487474uddw3hcw4otkfv3xz</sha1>
    </revision>
  </page>
  <page>
    <title>Sorrel</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>1008</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1008</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="660" sha1="mx8lmfcy76a4wuljg0od4003pfr2i5d" xml:space="preserve">{{Short description|Sour-leaved flowering plant}}
{{About|the plant|the horse|Sorrel (horse)}}
{{Speciesbox
| name = Sorrel
| genus = Rumex
| species = acetosa
}}
'''Sorrel''' (''Rumex acetosa'') is a perennial [[herb]] of meadows, grown in gardens for its sour leaves.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Sorrel |year=2020}}&lt;/ref&gt;

== Description ==
The plant is slender and upright, about {{convert|60|cm|in}} high. Its leaves are bright green and shaped like arrowheads. Spikes of tiny reddish flowers rise above them in early summer.

== Uses ==
The leaves go into soups, sauces and salads.

== References ==
{{Reflist}}

[[Category:Herbs]]</text>
      <sha1>mx8lmfcy76a4wuljg0od4003pfr2i5d</sha1>
    </revision>
  </page>
  <page>
    <title>Horse</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>1009</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1009</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="609" sha1="ddfhkp8rjnfe48kbamy7w566pt8epau" xml:space="preserve">{{Short description|Domesticated hoofed mammal}}
{{Speciesbox
| name = Horse
| genus = Equus
| species = caballus
}}
The '''horse''' is a hoofed [[mammal]] that people have kept for riding and pulling loads for some five thousand years.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Horse |year=2020}}&lt;/ref&gt;

== Description ==
A horse has a long head, an arched neck with a mane, a deep chest and four slender legs that each end in one hoof. Its short coat may be brown, black, grey or [[Sorrel (horse)|sorrel]]. It weighs {{convert|400|to|600|kg|lb}}.

== References ==
{{Reflist}}

[[Category:Horses]]</text>
      <sha1>ddfhkp8rjnfe48kbamy7w566pt8epau</sha1>
    </revision>
  </page>
  <page>
    <title>Zebra</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>1010</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1010</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="701" sha1="lg71xws9lqwl5wg8loma29so4bo4o3m" xml:space="preserve">{{Short description|Striped African equine}}
{{Automatic taxobox
| name = Zebras
| taxon = Hippotigris
}}
'''Zebras''' are African relatives of the [[horse]], known for their black-and-white striped coats.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Zebra |year=2020}}&lt;/ref&gt;

== Description ==
Bold black and white stripes run down the neck and flanks and across the legs. The mane is short and stands upright, the muzzle is black, and the ears are large and rounded. The body is stocky, with hoofed legs and a tufted tail. A zebra stands {{convert|1.1|to|1.5|m|ft}} at the shoulder.

== Habitat ==
Herds graze on open grassland and savanna.

== References ==
{{Reflist}}

[[Category:Equines]]</text>
      <sha1>lg71xws9lqwl5wg8loma29so4bo4o3m</sha1>
    </revision>
  </page>
  <page>
    <title>Jaguar</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>1011</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1011</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="762" sha1="lotmlzil4pj1qc5jzkaap0t7wx3cjf1" xml:space="preserve">{{Short description|Large spotted cat of the Americas}}
{{Other uses|Jaguar (film)}}
{{Speciesbox
| name = Jaguar
| genus = Panthera
| species = onca
}}
The '''jaguar''' (''Panthera onca'') is a large spotted cat of the forests and wetlands of tropical America.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Jaguar |year=2020}}&lt;/ref&gt;

== Description ==
Its fur is tawny yellow, marked with black rosettes that have spots inside them. The belly is white. The cat is muscular, with a broad head, round ears, long whiskers, thick legs and large paws. Some jaguars are black all over. Males weigh up to {{convert|120|kg|lb}}.

== Hunting ==
It swims well, and stalks caimans and capybaras along river banks.

== References ==
{{Reflist}}

[[Category:Big cats]]</text>
      <sha1>lotmlzil4pj1qc5jzkaap0t7wx3cjf1</sha1>
    </revision>
  </page>
  <page>
    <title>Tiger</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>1012</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1012</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="718" sha1="sudzldofa6vhp1xdn3v550vrpn4qmoy" xml:space="preserve">{{Short description|Largest species of cat}}
{{Speciesbox
| name = Tiger
| genus = Panthera
| species = tigris
}}
The '''tiger''' (''Panthera tigris'') is the largest living cat, an endangered hunter of the forests of Asia.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Tiger |year=2020}}&lt;/ref&gt;

== Description ==
The tiger has orange fur with narrow black stripes, and a white belly, throat and cheeks. Its body is long and muscular, with a broad head, round ears, white whiskers and large paws. The long tail is ringed with black. Males measure up to {{convert|3.3|m|ft}} from nose to tail.

== Hunting ==
It hunts deer and wild pigs alone, mostly at night.

== References ==
{{Reflist}}

[[Category:Big cats]]</text>
      <sha1>sudzldofa6vhp1xdn3v550vrpn4qmoy</sha1>
    </revision>
  </page>
  <page>
    <title>Monarch butterfly</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>1013</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1013</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="782" sha1="ibdovbo7lxgvi3jglacf9m6oru8rt8o" xml:space="preserve">{{Short description|Migratory orange butterfly}}
{{Speciesbox
| name = Monarch
| genus = Danaus
| species = plexippus
}}
The '''monarch butterfly''' or '''monarch''' (''Danaus plexippus'') is a large migratory American [[butterfly]] whose larvae feed on milkweed.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Monarch butterfly |year=2020}}&lt;/ref&gt;

== Description ==
The wings are deep orange with black veins, and their black borders carry two rows of white spots. They span {{convert|9|to|10|cm|in}}. The slim body is black with white dots, and the antennae end in small clubs. The caterpillar is banded in yellow, black and white.

== Migration ==
Each autumn millions fly south to winter in the fir forests of Mexico.

== References ==
{{Reflist}}

[[Category:Butterflies]]</text>
      <sha1>ibdovbo7lxgvi3jglacf9m6oru8rt8o</sha1>
    </revision>
  </page>
  <page>
    <title>Monarch</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>1014</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1014</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="393" sha1="4n5ns2kr6fuibk8j4dj67tqlhsa94dg" xml:space="preserve">{{Short description|Hereditary head of state}}
{{About|the ruler|the insect|Monarch butterfly}}
A '''monarch''' is a person who rules a state for life, such as a king, a queen or an emperor.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Monarch |year=2020}}&lt;/ref&gt;

== Succession ==
The office usually passes to the eldest child.

== References ==
{{Reflist}}

[[Category:Heads of state]]</text>
      <sha1>4n5ns2kr6fuibk8j4dj67tqlhsa94dg</sha1>
    </revision>
  </page>
  <page>
    <title>Kite (bird)</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>1015</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1015</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="681" sha1="trav1kwftla63z3e4tx8zjkejs1oc2r" xml:space="preserve">{{Short description|Graceful bird of prey}}
{{Automatic taxobox
| name = Kites
| taxon = Accipitridae
}}
'''Kites''' are small, graceful [[bird of prey|birds of prey]] of the hawk family that feed on insects, small animals and carrion.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Kite (bird) |year=2020}}&lt;/ref&gt;

== Description ==
A kite has long, pointed wings, weak legs and a small hooked bill. Many have a deeply forked tail. The plumage is reddish brown, or pale grey and white with black shoulders. The wings of the red kite span {{convert|1.8|m|ft}}.

== Flight ==
They soar for hours, steering with the tail.

== References ==
{{Reflist}}

[[Category:Birds of prey]]</text>
      <sha1>trav1kwftla63z3e4tx8zjkejs1oc2r</sha1>
    </revision>
  </page>
  <page>
    <title>Kite</title>
    <ns>0</ns>
    <id>16</id>
    <revision>
      <id>1016</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1016</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="547" sha1="eexgia2xuwmnjbx39fdfwwyy97l8msd" xml:space="preserve">{{Short description|Tethered craft that flies in the wind}}
{{About|the toy|the hawk|Kite (bird)}}
{{Infobox toy
| name = Kite
| materials = Paper, silk, nylon
}}
A '''kite''' is a light frame covered with cloth or paper, flown in the wind at the end of a string.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Kite |year=2020}}&lt;/ref&gt;

== Description ==
The common kite is a brightly coloured diamond about {{convert|1|m|ft}} tall, stretched over two crossed sticks and trailing a ribbon tail.

== References ==
{{Reflist}}

[[Category:Toys]]</text>
      <sha1>eexgia2xuwmnjbx39fdfwwyy97l8msd</sha1>
    </revision>
  </page>
  <page>
    <title>Common ostrich</title>
    <ns>0</ns>
    <id>17</id>
    <revision>
      <id>1017</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1017</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="765" sha1="0hjphohude6walt1a1db8r6ozfuvqjv" xml:space="preserve">{{Short description|Largest living bird}}
{{Speciesbox
| name = Common ostrich
| genus = Struthio
| species = camelus
}}
The '''common ostrich''' (''Struthio camelus'') is a fast-running flightless [[bird]] of Africa, and the largest bird alive.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Common ostrich |year=2020}}&lt;/ref&gt;

== Description ==
The male has shaggy black plumage with white wing and tail plumes, and the female is greyish brown. The long neck and the powerful legs are bare and pinkish. The head is small, with large eyes and a flat bill, and each foot has two toes. Males stand up to {{convert|2.8|m|ft}} tall.

== Behaviour ==
It runs at {{convert|70|km/h|mph}} over open savanna.

== References ==
{{Reflist}}

[[Category:Flightless birds]]</text>
      <sha1>0hjphohude6walt1a1db8r6ozfuvqjv</sha1>
    </revision>
  </page>
  <page>
    <title>Coccinellidae</title>
    <ns>0</ns>
    <id>18</id>
    <revision>
      <id>1018</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1018</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="701" sha1="tldlowhbkvzg6tq22ovz2h3dfd0n0hh" xml:space="preserve">{{Short description|Family of spotted beetles}}
{{Automatic taxobox
| name = Ladybirds
| taxon = Coccinellidae
}}
'''Coccinellidae''', known as '''ladybugs''' or '''ladybirds''', are a family of small, round [[beetle]]s that mostly feed on aphids.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Coccinellidae |year=2020}}&lt;/ref&gt;

== Description ==
The body is a shiny dome, {{convert|1|to|10|mm|in}} long. The wing covers are usually bright red or orange with black spots. The small head is black with white patches, and the six legs and the antennae are short.

== In gardens ==
Gardeners welcome them, since one beetle eats thousands of pests.

== References ==
{{Reflist}}

[[Category:Beetles]]</text>
      <sha1>tldlowhbkvzg6tq22ovz2h3dfd0n0hh</sha1>
    </revision>
  </page>
  <page>
    <title>Peafowl</title>
    <ns>0</ns>
    <id>19</id>
    <revision>
      <id>1019</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1019</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="702" sha1="gse7m6thme7ugcoe1wsk4ob9toxb3yw" xml:space="preserve">{{Short description|Large pheasants with showy tails}}
{{Automatic taxobox
| name = Peafowl
| taxon = Pavo
}}
'''Peafowl''' are large [[bird]]s of the pheasant family. The male, with his crested head and fanlike tail, is called a '''peacock'''.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Peafowl |year=2020}}&lt;/ref&gt;

== Description ==
The peacock has a glossy blue neck and breast and a crest of wiry feathers. His green train, up to {{convert|1.5|m|ft}} long, is covered in iridescent blue and gold eyespots and opens into a huge fan. The peahen is brown and has no train.

== Display ==
Males spread and shake the train to court females.

== References ==
{{Reflist}}

[[Category:Game birds]]</text>
      <sha1>gse7m6thme7ugcoe1wsk4ob9toxb3yw</sha1>
    </revision>
  </page>
  <page>
    <title>Aglais io</title>
    <ns>0</ns>
    <id>20</id>
    <revision>
      <id>1020</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1020</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="687" sha1="jfn7k90ir21rflf1z4t90ns75xumqoc" xml:space="preserve">{{Short description|European butterfly with eyespots}}
{{Speciesbox
| name = Peacock butterfly
| genus = Aglais
| species = io
}}
'''''Aglais io''''', the '''peacock butterfly''', is a colourful [[butterfly]] of Europe and temperate Asia.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Aglais io |year=2020}}&lt;/ref&gt;

== Description ==
The wings are rusty red, each with a large purple, blue and yellow eyespot at its tip. They span {{convert|50|to|55|mm|in}}. The undersides are nearly black, like a dead leaf. The body is brown and furry, with clubbed antennae.

== Life cycle ==
Its black, spiny caterpillars feed on nettles.

== References ==
{{Reflist}}

[[Category:Butterflies]]</text>
      <sha1>jfn7k90ir21rflf1z4t90ns75xumqoc</sha1>
    </revision>
  </page>
  <page>
    <title>Chicken</title>
    <ns>0</ns>
    <id>21</id>
    <revision>
      <id>1021</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1021</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="740" sha1="jgs9icimwbh30t8wq2m7k0rg90z8fat" xml:space="preserve">{{Short description|Domesticated fowl}}
{{Speciesbox
| name = Chicken
| genus = Gallus
| species = domesticus
}}
The '''chicken''' is a domesticated [[bird]], kept all over the world for its eggs and meat.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Chicken |year=2020}}&lt;/ref&gt;

== Description ==
Chickens are plump birds with short wings, a short bill and scaly yellow legs. A fleshy red comb tops the head and two wattles hang under the bill. The feathers are brown, white, black or speckled.

== Hens ==
A '''hen''' is an adult female chicken. She has a smaller comb and a shorter tail than the rooster, and weighs about {{convert|2|kg|lb}}.

== References ==
{{Reflist}}

[[Category:Game birds]]
[[Category:Domesticated animals]]</text>
      <sha1>jgs9icimwbh30t8wq2m7k0rg90z8fat</sha1>
    </revision>
  </page>
  <page>
    <title>Mute swan</title>
    <ns>0</ns>
    <id>22</id>
    <revision>
      <id>1022</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1022</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="725" sha1="ndr7vfaptbrg5123k2vr94h7kcjzgg9" xml:space="preserve">{{Short description|Large white water bird}}
{{Speciesbox
| name = Mute swan
| genus = Cygnus
| species = olor
}}
The '''mute swan''' (''Cygnus olor'') is a large water [[bird]] of Eurasia, common on park lakes and slow rivers.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Mute swan |year=2020}}&lt;/ref&gt;

== Description ==
Adults have pure white plumage and a long neck held in a graceful curve. The bill is orange with a black knob at its base, and the webbed feet are black. The bird often swims with its wings arched over its back. It is {{convert|140|to|160|cm|in}} long. The young are grey.

== Breeding ==
Pairs build a large nest of reeds at the water's edge.

== References ==
{{Reflist}}

[[Category:Waterfowl]]</text>
      <sha1>ndr7vfaptbrg5123k2vr94h7kcjzgg9</sha1>
    </revision>
  </page>
  <page>
    <title>Raccoon</title>
    <ns>0</ns>
    <id>23</id>
    <revision>
      <id>1023</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1023</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="693" sha1="b912y7qqh14dfn9u6z1vd45exr0dhmc" xml:space="preserve">{{Short description|Masked mammal of North America}}
{{Speciesbox
| name = Raccoon
| genus = Procyon
| species = lotor
}}
The '''raccoon''' (''Procyon lotor'') is an omnivorous, nocturnal [[mammal]] native to North America.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Raccoon |year=2020}}&lt;/ref&gt;

== Description ==
It has dense grey fur, a black mask across the eyes and a bushy tail with dark rings. The snout is pointed, with white whiskers, and the round ears are edged with white. The front paws look like small hands. It weighs {{convert|5|to|12|kg|lb}}.

== Habitat ==
It lives in woods near water, and has taken well to cities.

== References ==
{{Reflist}}

[[Category:Mammals]]</text>
      <sha1>b912y7qqh14dfn9u6z1vd45exr0dhmc</sha1>
    </revision>
  </page>
  <page>
    <title>Small tortoiseshell</title>
    <ns>0</ns>
    <id>24</id>
    <revision>
      <id>1024</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1024</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="578" sha1="pl6jn4m42jhqjm9acx0grb13sntbdlx" xml:space="preserve">{{Short description|Orange and black butterfly}}
{{Speciesbox
| name = Small tortoiseshell
| genus = Aglais
| species = urticae
}}
The '''small tortoiseshell''' (''Aglais urticae'') is a brightly coloured Eurasian [[butterfly]] whose larvae feed on nettles.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Small tortoiseshell |year=2020}}&lt;/ref&gt;

== Description ==
The wings are reddish orange, with black and yellow bars on the front edge and a row of blue spots along the border. They span {{convert|45|to|60|mm|in}}.

== References ==
{{Reflist}}

[[Category:Butterflies]]</text>
      <sha1>pl6jn4m42jhqjm9acx0grb13sntbdlx</sha1>
    </revision>
  </page>
  <page>
    <title>Large tortoiseshell</title>
    <ns>0</ns>
    <id>25</id>
    <revision>
      <id>1025</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1025</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="515" sha1="nmxb1hjju0cp6wna7drsssvjs6moqla" xml:space="preserve">{{Short description|Woodland butterfly}}
{{Speciesbox
| name = Large tortoiseshell
| genus = Nymphalis
| species = polychloros
}}
The '''large tortoiseshell''' (''Nymphalis polychloros'') is a brightly coloured [[butterfly]] of European woods.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Large tortoiseshell |year=2020}}&lt;/ref&gt;

== Description ==
The ragged wings are dull orange with black spots and a dark border, and span about {{convert|70|mm|in}}.

== References ==
{{Reflist}}

[[Category:Butterflies]]</text>
      <sha1>nmxb1hjju0cp6wna7drsssvjs6moqla</sha1>
    </revision>
  </page>
  <page>
    <title>Tortoiseshell cat</title>
    <ns>0</ns>
    <id>26</id>
    <revision>
      <id>1026</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1026</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="381" sha1="iywznrw1n4p8c7fjjf7ucqjazjvvzfy" xml:space="preserve">{{Short description|Cat with a mottled coat}}
A '''tortoiseshell cat''' is a domestic cat whose coat mixes two colours other than white.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Tortoiseshell cat |year=2020}}&lt;/ref&gt;

== Description ==
The fur is mottled in patches of black and ginger.

== References ==
{{Reflist}}

[[Category:Mammals]]
[[Category:Domesticated animals]]</text>
      <sha1>iywznrw1n4p8c7fjjf7ucqjazjvvzfy</sha1>
    </revision>
  </page>
  <page>
    <title>Lemon</title>
    <ns>0</ns>
    <id>27</id>
    <revision>
      <id>1027</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1027</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="664" sha1="79x4giuz9fcqtcc828ky2xhummhvdq3" xml:space="preserve">{{Short description|Sour yellow citrus fruit}}
{{Speciesbox
| name = Lemon
| genus = Citrus
| species = limon
}}
The '''lemon''' is the yellow, oval [[fruit]] of a small evergreen citrus tree, used for its acidic juice.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Lemon |year=2020}}&lt;/ref&gt;

== Description ==
The fruit is about {{convert|8|cm|in}} long, with a pointed nipple at one end. Its bright yellow peel is glossy and finely pitted. Inside, a white pith surrounds pale, juicy segments. It hangs among dark green leaves and white flowers.

== Uses ==
The juice and peel flavour drinks, fish and cakes.

== References ==
{{Reflist}}

[[Category:Fruit]]</text>
      <sha1>79x4giuz9fcqtcc828ky2xhummhvdq3</sha1>
    </revision>
  </page>
  <page>
    <title>Strawberry</title>
    <ns>0</ns>
    <id>28</id>
    <revision>
      <id>1028</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1028</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="644" sha1="2uzmo2t85ft2jyd985szssnhscvlq7x" xml:space="preserve">{{Short description|Sweet red fruit}}
{{Speciesbox
| name = Strawberry
| genus = Fragaria
| species = ananassa
}}
The '''strawberry''' is a low plant of the rose family, widely grown for its sweet, fleshy red [[fruit]].&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Strawberry |year=2020}}&lt;/ref&gt;

== Description ==
The fruit is a glossy red cone, {{convert|2|to|5|cm|in}} long, dotted with tiny yellow seeds and topped by a cap of green leaves. The plant has toothed leaves in threes, and white flowers with five petals and a yellow centre.

== Uses ==
It is eaten fresh or made into jam.

== References ==
{{Reflist}}

[[Category:Fruit]]</text>
      <sha1>2uzmo2t85ft2jyd985szssnhscvlq7x</sha1>
    </revision>
  </page>
  <page>
    <title>Acorn</title>
    <ns>0</ns>
    <id>29</id>
    <revision>
      <id>1029</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1029</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="519" sha1="eb0gxz91yuy302qiac6ns3ocs0duvac" xml:space="preserve">{{Short description|Nut of the oak tree}}
The '''acorn''' is the [[fruit]] of the oak tree: a smooth nut that sits in a woody cup.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Acorn |year=2020}}&lt;/ref&gt;

== Description ==
The nut is oval with a pointed tip, and {{convert|1|to|6|cm|in}} long. Its hard, glossy shell ripens from green to brown. The rough, scaly cup hangs on a stalk among lobed leaves.

== Wildlife ==
Jays and squirrels bury acorns for the winter.

== References ==
{{Reflist}}

[[Category:Fruit]]</text>
      <sha1>eb0gxz91yuy302qiac6ns3ocs0duvac</sha1>
    </revision>
  </page>
  <page>
    <title>Bellis perennis</title>
    <ns>0</ns>
    <id>30</id>
    <revision>
      <id>1030</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1030</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="667" sha1="1qfpjf4g6bys5e19itcgsnkhcst905a" xml:space="preserve">{{Short description|Common European daisy}}
{{Speciesbox
| name = Daisy
| genus = Bellis
| species = perennis
}}
'''''Bellis perennis''''', the '''daisy''', is a small [[flowering plant]] of lawns and meadows.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Bellis perennis |year=2020}}&lt;/ref&gt;

== Description ==
Each flower head has a ring of narrow white petals, often tipped with pink, around a round yellow centre. It is {{convert|2|to|3|cm|in}} across, and stands on a thin, leafless stem above a rosette of spoon-shaped green leaves.

== Name ==
The flower closes at night, and so was called the day's eye.

== References ==
{{Reflist}}

[[Category:Flowers]]</text>
      <sha1>1qfpjf4g6bys5e19itcgsnkhcst905a</sha1>
    </revision>
  </page>
  <page>
    <title>Taraxacum officinale</title>
    <ns>0</ns>
    <id>31</id>
    <revision>
      <id>1031</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1031</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="711" sha1="1xa6cvciuhkaeq1ou2a2ag203bccz71" xml:space="preserve">{{Short description|Common dandelion}}
{{Speciesbox
| name = Common dandelion
| genus = Taraxacum
| species = officinale
}}
'''''Taraxacum officinale''''', the '''common dandelion''', is a [[flowering plant]] that grows as a weed in lawns and on roadsides.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Taraxacum officinale |year=2020}}&lt;/ref&gt;

== Description ==
The flower head is bright yellow, made of many thin petals, on a hollow stem up to {{convert|40|cm|in}} tall. It ripens into a round, fluffy white ball of seeds. The long green leaves are deeply toothed and form a rosette.

== Uses ==
The young leaves are eaten in salads.

== References ==
{{Reflist}}

[[Category:Flowers]]
[[Category:Herbs]]</text>
      <sha1>1xa6cvciuhkaeq1ou2a2ag203bccz71</sha1>
    </revision>
  </page>
  <page>
    <title>Salix babylonica</title>
    <ns>0</ns>
    <id>32</id>
    <revision>
      <id>1032</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1032</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="672" sha1="29pr3bsla39wje3rpyeo9vl00h0eect" xml:space="preserve">{{Short description|Willow with drooping branches}}
{{Speciesbox
| name = Weeping willow
| genus = Salix
| species = babylonica
}}
'''''Salix babylonica''''', the '''weeping willow''', is a [[tree]] from China that is widely planted beside water.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Salix babylonica |year=2020}}&lt;/ref&gt;

== Description ==
The tree has a rounded crown up to {{convert|25|m|ft}} high, from which long, thin branches hang to the ground. The leaves are narrow and light green, turning yellow in autumn. The short trunk has grey, furrowed bark.

== Cultivation ==
It roots readily from cuttings.

== References ==
{{Reflist}}

[[Category:Trees]]</text>
      <sha1>29pr3bsla39wje3rpyeo9vl00h0eect</sha1>
    </revision>
  </page>
  <page>
    <title>Teapot</title>
    <ns>0</ns>
    <id>33</id>
    <revision>
      <id>1033</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1033</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="661" sha1="mxabynnfnbkiubkz70s4nu8h64c2bt5" xml:space="preserve">{{Short description|Vessel for brewing tea}}
{{Infobox utensil
| name = Teapot
| materials = Porcelain, clay, silver
}}
A '''teapot''' is a pot for brewing and serving tea, with a spout and a handle.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Teapot |year=2020}}&lt;/ref&gt;

== Description ==
The body is round and squat, with a curved spout on one side, a loop handle on the other and a small lid with a knob. Most are glazed white or brown, or painted with blue flowers. Others are polished metal or glass. One holds about {{convert|1|L|USfloz}}.

== History ==
The first were made of clay in China.

== References ==
{{Reflist}}

[[Category:Kitchenware]]</text>
      <sha1>mxabynnfnbkiubkz70s4nu8h64c2bt5</sha1>
    </revision>
  </page>
  <page>
    <title>Violin</title>
    <ns>0</ns>
    <id>34</id>
    <revision>
      <id>1034</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1034</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="734" sha1="8hf7dyapjmumxkrb23m8a4mejlss784" xml:space="preserve">{{Short description|Bowed string instrument}}
{{Infobox instrument
| name = Violin
| classification = Bowed string instrument
}}
The '''violin''' or '''fiddle''' is a wooden [[musical instrument]] with four strings, played with a bow. It is the smallest and highest of its family.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Violin |year=2020}}&lt;/ref&gt;

== Description ==
The hollow body has an hourglass shape and a glossy reddish-brown varnish, with two f-shaped holes in its top. The strings run over a thin bridge and a black fingerboard to four pegs and a carved scroll. The body is {{convert|36|cm|in}} long.

== Playing ==
The player holds it under the chin.

== References ==
{{Reflist}}

[[Category:String instruments]]</text>
      <sha1>8hf7dyapjmumxkrb23m8a4mejlss784</sha1>
    </revision>
  </page>
  <page>
    <title>Harp</title>
    <ns>0</ns>
    <id>35</id>
    <revision>
      <id>1035</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1035</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="692" sha1="pwie4yuhl6sr4liah53j4yhkdgpuaza" xml:space="preserve">{{Short description|Plucked string instrument}}
{{Infobox instrument
| name = Harp
| classification = Plucked string instrument
}}
The '''harp''' is a [[musical instrument]] whose strings are stretched across an open frame and plucked with the fingers.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Harp |year=2020}}&lt;/ref&gt;

== Description ==
The wooden frame is a tall triangle, with a straight pillar, a curved neck and a slanting hollow soundbox. Dozens of parallel strings fill it. A concert harp is {{convert|1.8|m|ft}} high, and is often carved and gilded.

== Playing ==
The player sits, and leans it on one shoulder.

== References ==
{{Reflist}}

[[Category:String instruments]]</text>
      <sha1>pwie4yuhl6sr4liah53j4yhkdgpuaza</sha1>
    </revision>
  </page>
  <page>
    <title>Canoe</title>
    <ns>0</ns>
    <id>36</id>
    <revision>
      <id>1036</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1036</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="607" sha1="nquaxpqra8zm4959rqhart3e1vqjznv" xml:space="preserve">{{Short description|Light, narrow paddled boat}}
{{Infobox boat
| name = Canoe
| propulsion = Paddle
}}
A '''canoe''' is a small, light [[boat]], pointed at both ends and driven with a paddle.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Canoe |year=2020}}&lt;/ref&gt;

== Description ==
The hull is long, narrow and open on top, with ends that curve upward. It is made of wood, aluminium or plastic, often red or green, and is about {{convert|5|m|ft}} long. The paddlers kneel or sit on low seats.

== History ==
The oldest were hollowed from tree trunks.

== References ==
{{Reflist}}

[[Category:Boats]]</text>
      <sha1>nquaxpqra8zm4959rqhart3e1vqjznv</sha1>
    </revision>
  </page>
  <page>
    <title>Cardigan (sweater)</title>
    <ns>0</ns>
    <id>37</id>
    <revision>
      <id>1037</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1037</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="554" sha1="to46agwxkkosrfly5zlnmcy56kyjvcx" xml:space="preserve">{{Short description|Knitted jacket that opens at the front}}
{{Infobox clothing
| name = Cardigan
| material = Wool, cotton
}}
A '''cardigan''' is a knitted sweater that is fastened up the front with buttons or a zipper.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Cardigan (sweater) |year=2020}}&lt;/ref&gt;

== Description ==
It has long sleeves, ribbed cuffs, a round or V-shaped neck and a row of buttons. The soft wool may be plain, striped or worked in cables, and there are often two pockets.

== References ==
{{Reflist}}

[[Category:Clothing]]</text>
      <sha1>to46agwxkkosrfly5zlnmcy56kyjvcx</sha1>
    </revision>
  </page>
  <page>
    <title>Cardigan, Ceredigion</title>
    <ns>0</ns>
    <id>38</id>
    <revision>
      <id>1038</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1038</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="394" sha1="s94h3n2u7eabds7xqv3c58cfdgav7sj" xml:space="preserve">{{Short description|Town in Wales}}
{{Infobox settlement
| name = Cardigan
| country = Wales
}}
'''Cardigan''' is a market town in west Wales, on the River Teifi, {{convert|5|km|mi}} from the sea.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Cardigan, Ceredigion |year=2020}}&lt;/ref&gt;

== History ==
It grew around a Norman castle.

== References ==
{{Reflist}}

[[Category:Towns in Wales]]</text>
      <sha1>s94h3n2u7eabds7xqv3c58cfdgav7sj</sha1>
    </revision>
  </page>
  <page>
    <title>Windmill</title>
    <ns>0</ns>
    <id>39</id>
    <revision>
      <id>1039</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1039</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="643" sha1="m024xvr2zzv6fj1vdl5y999l43hs4xj" xml:space="preserve">{{Short description|Mill driven by the wind}}
{{Infobox machine
| name = Windmill
| classification = Mill
}}
A '''windmill''' is a mill that is powered by the wind, and grinds grain or pumps water.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Windmill |year=2020}}&lt;/ref&gt;

== Description ==
It has a tapering tower of brick, stone or wood, up to {{convert|30|m|ft}} high, under a rounded cap. Four long lattice sails form a cross at the front. The walls are often white or tarred black, with small windows.

== History ==
Thousands once drained the low fields of the Netherlands.

== References ==
{{Reflist}}

[[Category:Wind machines]]</text>
      <sha1>m024xvr2zzv6fj1vdl5y999l43hs4xj</sha1>
    </revision>
  </page>
  <page>
    <title>Wind turbine</title>
    <ns>0</ns>
    <id>40</id>
    <revision>
      <id>1040</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1040</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="592" sha1="4f2494omkxamcugs4vdxn0r8whqv3sp" xml:space="preserve">{{Short description|Generator driven by the wind}}
{{Infobox machine
| name = Wind turbine
| classification = Generator
}}
A '''wind turbine''' is a generator that turns the energy of the wind into electricity.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Wind turbine |year=2020}}&lt;/ref&gt;

== Description ==
Three long, thin blades turn on a hub at the top of a smooth steel tower. The whole machine is white or pale grey, and often more than {{convert|100|m|ft}} tall.

== Wind farms ==
They stand in rows on ridges and at sea.

== References ==
{{Reflist}}

[[Category:Wind machines]]</text>
      <sha1>4f2494omkxamcugs4vdxn0r8whqv3sp</sha1>
    </revision>
  </page>
  <page>
    <title>One-piece swimsuit</title>
    <ns>0</ns>
    <id>41</id>
    <revision>
      <id>1041</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1041</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="519" sha1="obvok9dltu9ptohmda58cebrl16a8g9" xml:space="preserve">{{Short description|Swimwear that covers the torso}}
{{Infobox clothing
| name = One-piece swimsuit
| material = Nylon, elastane
}}
A '''one-piece swimsuit''', also called a '''maillot''' or '''tank suit''', is a close-fitting garment for swimming.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=One-piece swimsuit |year=2020}}&lt;/ref&gt;

== Description ==
It covers the torso in smooth, stretchy fabric, with two shoulder straps, and leaves the arms and legs bare.

== References ==
{{Reflist}}

[[Category:Clothing]]</text>
      <sha1>obvok9dltu9ptohmda58cebrl16a8g9</sha1>
    </revision>
  </page>
  <page>
    <title>Leotard</title>
    <ns>0</ns>
    <id>42</id>
    <revision>
      <id>1042</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1042</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="485" sha1="rovf8f7botwheuurmbidlj68gcfnjwd" xml:space="preserve">{{Short description|Skin-tight garment for dancers}}
{{Infobox clothing
| name = Leotard
| material = Cotton, elastane
}}
A '''leotard''' is a skin-tight garment worn by dancers and gymnasts, often over tights.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Leotard |year=2020}}&lt;/ref&gt;

== Description ==
It is one piece of thin, stretchy cloth that covers the torso, plain black or brightly coloured, with long sleeves or none.

== References ==
{{Reflist}}

[[Category:Clothing]]</text>
      <sha1>rovf8f7botwheuurmbidlj68gcfnjwd</sha1>
    </revision>
  </page>
  <page>
    <title>Jaguar (film)</title>
    <ns>0</ns>
    <id>43</id>
    <revision>
      <id>1043</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1043</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="447" sha1="qna867ri0xqzid0g3zuc4ohohvb5b8c" xml:space="preserve">{{Short description|Made-up adventure film}}
{{Infobox film
| name = Jaguar
| released = 1987
| runtime = 104 minutes
}}
'''''Jaguar''''' is a 1987 adventure film about a river pilot who follows a large spotted cat into the forest.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Jaguar (film) |year=2020}}&lt;/ref&gt;

== Plot ==
The pilot loses her boat, finds the [[jaguar]], and lets it go.

== References ==
{{Reflist}}

[[Category:1987 films]]</text>
      <sha1>qna867ri0xqzid0g3zuc4ohohvb5b8c</sha1>
    </revision>
  </page>
  <page>
    <title>Flamingo (album)</title>
    <ns>0</ns>
    <id>44</id>
    <revision>
      <id>1044</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1044</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="389" sha1="1iggcwbhylqth5k3mz5xwmf7utbpykb" xml:space="preserve">{{Short description|Made-up studio album}}
{{Infobox album
| name = Flamingo
| type = studio
| released = 2004
}}
'''''Flamingo''''' is the second studio album by the Sample Tones, released in 2004.&lt;ref&gt;{{cite book |title=The Sample Handbook |chapter=Flamingo (album) |year=2020}}&lt;/ref&gt;

== Track listing ==
# &quot;Pink Lake&quot;
# &quot;One Leg&quot;

== References ==
{{Reflist}}

[[Category:2004 albums]]</text>
      <sha1>1iggcwbhylqth5k3mz5xwmf7utbpykb</sha1>
    </revision>
  </page>
  <page>
    <title>Crane</title>
    <ns>0</ns>
    <id>45</id>
    <revision>
      <id>1045</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1045</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="137" sha1="hdhvgvbmoxdql88prra7qcbtisnrw61" xml:space="preserve">'''Crane''' may refer to:

* [[Crane (bird)]], a large, long-necked bird
* [[Crane (machine)]], a machine for lifting

{{Disambiguation}}</text>
      <sha1>hdhvgvbmoxdql88prra7qcbtisnrw61</sha1>
    </revision>
  </page>
  <page>
    <title>Cardigan</title>
    <ns>0</ns>
    <id>46</id>
    <revision>
      <id>1046</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1046</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="137" sha1="donf4wi5sj4pc065039zohdhfshrw0w" xml:space="preserve">'''Cardigan''' may refer to:

* [[Cardigan (sweater)]], a knitted garment
* [[Cardigan, Ceredigion]], a town in Wales

{{Disambiguation}}</text>
      <sha1>donf4wi5sj4pc065039zohdhfshrw0w</sha1>
    </revision>
  </page>
  <page>
    <title>Tortoiseshell</title>
    <ns>0</ns>
    <id>47</id>
    <revision>
      <id>1047</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1047</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="183" sha1="na4oamakly80o3thfqceq725jqg6z9w" xml:space="preserve">'''Tortoiseshell''' may refer to:

* [[Small tortoiseshell]], a butterfly
* [[Large tortoiseshell]], a butterfly
* [[Tortoiseshell cat]], a cat with a mottled coat

{{Disambiguation}}</text>
      <sha1>na4oamakly80o3thfqceq725jqg6z9w</sha1>
    </revision>
  </page>
  <page>
    <title>Maillot</title>
    <ns>0</ns>
    <id>48</id>
    <revision>
      <id>1048</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1048</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="134" sha1="axw2d8njdvcpsh6u4dg9lmf5joh07sl" xml:space="preserve">'''Maillot''' may refer to:

* [[One-piece swimsuit]], a garment for swimming
* [[Leotard]], a garment for dancing

{{Disambiguation}}</text>
      <sha1>axw2d8njdvcpsh6u4dg9lmf5joh07sl</sha1>
    </revision>
  </page>
  <page>
    <title>Peacock (disambiguation)</title>
    <ns>0</ns>
    <id>49</id>
    <revision>
      <id>1049</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1049</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="128" sha1="fjcrwjq2or1s2yutmnhc2c2klfiil2r" xml:space="preserve">'''Peacock''' may refer to:

* [[Peafowl]], whose male is the peacock
* [[Aglais io]], the peacock butterfly

{{Disambiguation}}</text>
      <sha1>fjcrwjq2or1s2yutmnhc2c2klfiil2r</sha1>
    </revision>
  </page>
  <page>
    <title>Tinca tinca</title>
    <ns>0</ns>
    <id>50</id>
    <redirect title="Tench" />
    <revision>
      <id>1050</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1050</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="19" sha1="mbo9g0snst1rv95ole03brh5yjixe6g" xml:space="preserve">#REDIRECT [[Tench]]</text>
      <sha1>mbo9g0snst1rv95ole03brh5yjixe6g</sha1>
    </revision>
  </page>
  <page>
    <title>Carassius auratus</title>
    <ns>0</ns>
    <id>51</id>
    <redirect title="Goldfish" />
    <revision>
      <id>1051</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1051</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="22" sha1="hz0ct8di5dpueppioj6jbmpoyg493du" xml:space="preserve">#REDIRECT [[Goldfish]]</text>
      <sha1>hz0ct8di5dpueppioj6jbmpoyg493du</sha1>
    </revision>
  </page>
  <page>
    <title>Panthera onca</title>
    <ns>0</ns>
    <id>52</id>
    <redirect title="Jaguar" />
    <revision>
      <id>1052</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1052</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="20" sha1="6gx04dcg104xi7j9bgvfki6pgahcnnf" xml:space="preserve">#REDIRECT [[Jaguar]]</text>
      <sha1>6gx04dcg104xi7j9bgvfki6pgahcnnf</sha1>
    </revision>
  </page>
  <page>
    <title>Panthera tigris</title>
    <ns>0</ns>
    <id>53</id>
    <redirect title="Tiger" />
    <revision>
      <id>1053</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1053</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="19" sha1="gjzupt9nled9xs24qtwgcrmmxvcbglx" xml:space="preserve">#REDIRECT [[Tiger]]</text>
      <sha1>gjzupt9nled9xs24qtwgcrmmxvcbglx</sha1>
    </revision>
  </page>
  <page>
    <title>Danaus plexippus</title>
    <ns>0</ns>
    <id>54</id>
    <redirect title="Monarch butterfly" />
    <revision>
      <id>1054</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1054</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="31" sha1="e8m3bagifvqrca9he40ulw3333vahvc" xml:space="preserve">#REDIRECT [[Monarch butterfly]]</text>
      <sha1>e8m3bagifvqrca9he40ulw3333vahvc</sha1>
    </revision>
  </page>
  <page>
    <title>Ostrich</title>
    <ns>0</ns>
    <id>55</id>
    <redirect title="Common ostrich" />
    <revision>
      <id>1055</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1055</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="28" sha1="d08he1o82fpv68jpkamp4j0queo0lnn" xml:space="preserve">#REDIRECT [[Common ostrich]]</text>
      <sha1>d08he1o82fpv68jpkamp4j0queo0lnn</sha1>
    </revision>
  </page>
  <page>
    <title>Struthio camelus</title>
    <ns>0</ns>
    <id>56</id>
    <redirect title="Common ostrich" />
    <revision>
      <id>1056</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1056</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="28" sha1="d08he1o82fpv68jpkamp4j0queo0lnn" xml:space="preserve">#REDIRECT [[Common ostrich]]</text>
      <sha1>d08he1o82fpv68jpkamp4j0queo0lnn</sha1>
    </revision>
  </page>
  <page>
    <title>Ladybug</title>
    <ns>0</ns>
    <id>57</id>
    <redirect title="Ladybird" />
    <revision>
      <id>1057</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1057</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="22" sha1="lqewfqdcntf7nx9f22ca68z2s2zpy0r" xml:space="preserve">#REDIRECT [[Ladybird]]</text>
      <sha1>lqewfqdcntf7nx9f22ca68z2s2zpy0r</sha1>
    </revision>
  </page>
  <page>
    <title>Ladybird</title>
    <ns>0</ns>
    <id>58</id>
    <redirect title="Coccinellidae" />
    <revision>
      <id>1058</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1058</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="27" sha1="hpu34p7e89jcdpywsnt1qbeie7hz22h" xml:space="preserve">#REDIRECT [[Coccinellidae]]</text>
      <sha1>hpu34p7e89jcdpywsnt1qbeie7hz22h</sha1>
    </revision>
  </page>
  <page>
    <title>Peacock</title>
    <ns>0</ns>
    <id>59</id>
    <redirect title="Peafowl" />
    <revision>
      <id>1059</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1059</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="21" sha1="66walp1gzxc9nj8xcjsmb7zaj3sc5rs" xml:space="preserve">#REDIRECT [[Peafowl]]</text>
      <sha1>66walp1gzxc9nj8xcjsmb7zaj3sc5rs</sha1>
    </revision>
  </page>
  <page>
    <title>Peacock butterfly</title>
    <ns>0</ns>
    <id>60</id>
    <redirect title="Aglais io" />
    <revision>
      <id>1060</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1060</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="23" sha1="c7rbfjqojnvf732it32dfwy0wsumgv1" xml:space="preserve">#REDIRECT [[Aglais io]]</text>
      <sha1>c7rbfjqojnvf732it32dfwy0wsumgv1</sha1>
    </revision>
  </page>
  <page>
    <title>Inachis io</title>
    <ns>0</ns>
    <id>61</id>
    <redirect title="Aglais io" />
    <revision>
      <id>1061</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1061</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="23" sha1="c7rbfjqojnvf732it32dfwy0wsumgv1" xml:space="preserve">#REDIRECT [[Aglais io]]</text>
      <sha1>c7rbfjqojnvf732it32dfwy0wsumgv1</sha1>
    </revision>
  </page>
  <page>
    <title>Hen</title>
    <ns>0</ns>
    <id>62</id>
    <redirect title="Chicken" />
    <revision>
      <id>1062</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1062</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="26" sha1="0748yqzcm9h8cohj2sr9h3jlyow7lij" xml:space="preserve">#REDIRECT [[Chicken#Hens]]</text>
      <sha1>0748yqzcm9h8cohj2sr9h3jlyow7lij</sha1>
    </revision>
  </page>
  <page>
    <title>Cygnus olor</title>
    <ns>0</ns>
    <id>63</id>
    <redirect title="Mute swan" />
    <revision>
      <id>1063</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1063</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="23" sha1="0v5t0syy4b6wf3zt86k2yf0nicoqwv0" xml:space="preserve">#REDIRECT [[Mute swan]]</text>
      <sha1>0v5t0syy4b6wf3zt86k2yf0nicoqwv0</sha1>
    </revision>
  </page>
  <page>
    <title>Racoon</title>
    <ns>0</ns>
    <id>64</id>
    <redirect title="Raccoon" />
    <revision>
      <id>1064</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1064</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="21" sha1="stxqwd8i0cejfweozofjbw4pgrgq7uk" xml:space="preserve">#REDIRECT [[Raccoon]]</text>
      <sha1>stxqwd8i0cejfweozofjbw4pgrgq7uk</sha1>
    </revision>
  </page>
  <page>
    <title>Daisy</title>
    <ns>0</ns>
    <id>65</id>
    <redirect title="Bellis perennis" />
    <revision>
      <id>1065</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1065</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="29" sha1="8b2kkbpuouccob9qgwzkiocjju5w2qd" xml:space="preserve">#REDIRECT [[Bellis perennis]]</text>
      <sha1>8b2kkbpuouccob9qgwzkiocjju5w2qd</sha1>
    </revision>
  </page>
  <page>
    <title>Common dandelion</title>
    <ns>0</ns>
    <id>66</id>
    <redirect title="Taraxacum officinale" />
    <revision>
      <id>1066</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1066</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="34" sha1="2lruohlf67r96vydl6ryjwfh58xo2bp" xml:space="preserve">#REDIRECT [[Taraxacum officinale]]</text>
      <sha1>2lruohlf67r96vydl6ryjwfh58xo2bp</sha1>
    </revision>
  </page>
  <page>
    <title>Weeping willow</title>
    <ns>0</ns>
    <id>67</id>
    <redirect title="Salix babylonica" />
    <revision>
      <id>1067</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1067</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="30" sha1="i49d0hpcjqdnapgwutp3mimj2ux8wmv" xml:space="preserve">#REDIRECT [[Salix babylonica]]</text>
      <sha1>i49d0hpcjqdnapgwutp3mimj2ux8wmv</sha1>
    </revision>
  </page>
  <page>
    <title>Fiddle</title>
    <ns>0</ns>
    <id>68</id>
    <redirect title="Violin" />
    <revision>
      <id>1068</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1068</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="20" sha1="sib5f9pgk9rr7who1f7w9pgr9ynj1h3" xml:space="preserve">#REDIRECT [[Violin]]</text>
      <sha1>sib5f9pgk9rr7who1f7w9pgr9ynj1h3</sha1>
    </revision>
  </page>
  <page>
    <title>Aerogenerator</title>
    <ns>0</ns>
    <id>69</id>
    <redirect title="Wind turbine" />
    <revision>
      <id>1069</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1069</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="26" sha1="pixnsevefh2scyu08k0cw0mh6ffuweq" xml:space="preserve">#REDIRECT [[Wind turbine]]</text>
      <sha1>pixnsevefh2scyu08k0cw0mh6ffuweq</sha1>
    </revision>
  </page>
  <page>
    <title>Wind generator</title>
    <ns>0</ns>
    <id>70</id>
    <redirect title="Wind turbine" />
    <revision>
      <id>1070</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1070</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="26" sha1="pixnsevefh2scyu08k0cw0mh6ffuweq" xml:space="preserve">#REDIRECT [[Wind turbine]]</text>
      <sha1>pixnsevefh2scyu08k0cw0mh6ffuweq</sha1>
    </revision>
  </page>
  <page>
    <title>Rumex acetosa</title>
    <ns>0</ns>
    <id>71</id>
    <redirect title="Sorrel" />
    <revision>
      <id>1071</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1071</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="20" sha1="p74jdob2py3tq9qklm52vdk0jz4392r" xml:space="preserve">#REDIRECT [[Sorrel]]</text>
      <sha1>p74jdob2py3tq9qklm52vdk0jz4392r</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Animals</title>
    <ns>14</ns>
    <id>72</id>
    <revision>
      <id>1072</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1072</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="44" sha1="m6yjwh8grp191qsyyxzmj26frlhj71t" xml:space="preserve">Pages about animals.

[[Category:Organisms]]</text>
      <sha1>m6yjwh8grp191qsyyxzmj26frlhj71t</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Plants</title>
    <ns>14</ns>
    <id>73</id>
    <revision>
      <id>1073</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1073</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="43" sha1="58m6v03m2dfqm9se9nk48ivfur921d9" xml:space="preserve">Pages about plants.

[[Category:Organisms]]</text>
      <sha1>58m6v03m2dfqm9se9nk48ivfur921d9</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Organisms</title>
    <ns>14</ns>
    <id>74</id>
    <revision>
      <id>1074</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1074</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="22" sha1="63a4xawkcwtp89pqlcrsy0ia8587219" xml:space="preserve">Pages about organisms.</text>
      <sha1>63a4xawkcwtp89pqlcrsy0ia8587219</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Artificial objects</title>
    <ns>14</ns>
    <id>75</id>
    <revision>
      <id>1075</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1075</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="31" sha1="d877ma24vkkephboyctkdioybitcmoz" xml:space="preserve">Pages about artificial objects.</text>
      <sha1>d877ma24vkkephboyctkdioybitcmoz</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Vertebrates</title>
    <ns>14</ns>
    <id>76</id>
    <revision>
      <id>1076</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1076</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="46" sha1="o3dkdp8zmryz4pcqisjppyw6axjzsyf" xml:space="preserve">Pages about vertebrates.

[[Category:Animals]]</text>
      <sha1>o3dkdp8zmryz4pcqisjppyw6axjzsyf</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Fish</title>
    <ns>14</ns>
    <id>77</id>
    <revision>
      <id>1077</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1077</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="43" sha1="8q9rwb706run2lnd2ooxfewye0z4pqu" xml:space="preserve">Pages about fish.

[[Category:Vertebrates]]</text>
      <sha1>8q9rwb706run2lnd2ooxfewye0z4pqu</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Cyprinid fish</title>
    <ns>14</ns>
    <id>78</id>
    <revision>
      <id>1078</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1078</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="45" sha1="jzcrwvgt375d0jujagybj11q0t2fwme" xml:space="preserve">Pages about cyprinid fish.

[[Category:Fish]]</text>
      <sha1>jzcrwvgt375d0jujagybj11q0t2fwme</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Birds</title>
    <ns>14</ns>
    <id>79</id>
    <revision>
      <id>1079</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1079</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="44" sha1="imbi9bico3wgmjqvuc0fkpazw3p61ua" xml:space="preserve">Pages about birds.

[[Category:Vertebrates]]</text>
      <sha1>imbi9bico3wgmjqvuc0fkpazw3p61ua</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Wading birds</title>
    <ns>14</ns>
    <id>80</id>
    <revision>
      <id>1080</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1080</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="45" sha1="p6jhydc3piev19n6354hbzfu1ne4veh" xml:space="preserve">Pages about wading birds.

[[Category:Birds]]</text>
      <sha1>p6jhydc3piev19n6354hbzfu1ne4veh</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Birds of prey</title>
    <ns>14</ns>
    <id>81</id>
    <revision>
      <id>1081</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1081</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="46" sha1="1swb4piytupnuv59v0ww4wra1moa1vb" xml:space="preserve">Pages about birds of prey.

[[Category:Birds]]</text>
      <sha1>1swb4piytupnuv59v0ww4wra1moa1vb</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Flightless birds</title>
    <ns>14</ns>
    <id>82</id>
    <revision>
      <id>1082</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1082</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="49" sha1="dqspj3000me2krzucdanzesoqmw7hpb" xml:space="preserve">Pages about flightless birds.

[[Category:Birds]]</text>
      <sha1>dqspj3000me2krzucdanzesoqmw7hpb</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Game birds</title>
    <ns>14</ns>
    <id>83</id>
    <revision>
      <id>1083</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1083</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="43" sha1="d4k58x2owkz7dzwh47hrlco9pchbon2" xml:space="preserve">Pages about game birds.

[[Category:Birds]]</text>
      <sha1>d4k58x2owkz7dzwh47hrlco9pchbon2</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Waterfowl</title>
    <ns>14</ns>
    <id>84</id>
    <revision>
      <id>1084</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1084</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="42" sha1="89wbaii51siamvkyjzt00342ew0ygnx" xml:space="preserve">Pages about waterfowl.

[[Category:Birds]]</text>
      <sha1>89wbaii51siamvkyjzt00342ew0ygnx</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Mammals</title>
    <ns>14</ns>
    <id>85</id>
    <revision>
      <id>1085</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1085</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="46" sha1="1krs57eecdt7o74p1slru037413wx8c" xml:space="preserve">Pages about mammals.

[[Category:Vertebrates]]</text>
      <sha1>1krs57eecdt7o74p1slru037413wx8c</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Equines</title>
    <ns>14</ns>
    <id>86</id>
    <revision>
      <id>1086</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1086</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="62" sha1="935neidxie52iirxiu3tyxgitktdmoq" xml:space="preserve">Pages about equines.

[[Category:Mammals]]
[[Category:Horses]]</text>
      <sha1>935neidxie52iirxiu3tyxgitktdmoq</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Horses</title>
    <ns>14</ns>
    <id>87</id>
    <revision>
      <id>1087</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1087</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="75" sha1="9ap44ieqj3jbm53xy9siou3pk3rah2a" xml:space="preserve">Pages about horses.

[[Category:Equines]]
[[Category:Domesticated animals]]</text>
      <sha1>9ap44ieqj3jbm53xy9siou3pk3rah2a</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Big cats</title>
    <ns>14</ns>
    <id>88</id>
    <revision>
      <id>1088</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1088</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="43" sha1="80c0a3if26fk96uh2s4e251v21jt5vi" xml:space="preserve">Pages about big cats.

[[Category:Mammals]]</text>
      <sha1>80c0a3if26fk96uh2s4e251v21jt5vi</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Domesticated animals</title>
    <ns>14</ns>
    <id>89</id>
    <revision>
      <id>1089</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1089</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="55" sha1="tqydzp48x5gop88ia05v81r5ernzptq" xml:space="preserve">Pages about domesticated animals.

[[Category:Animals]]</text>
      <sha1>tqydzp48x5gop88ia05v81r5ernzptq</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Insects</title>
    <ns>14</ns>
    <id>90</id>
    <revision>
      <id>1090</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1090</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="42" sha1="9v86djzuw0szci34u87pcmoazqb1mwn" xml:space="preserve">Pages about insects.

[[Category:Animals]]</text>
      <sha1>9v86djzuw0szci34u87pcmoazqb1mwn</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Butterflies</title>
    <ns>14</ns>
    <id>91</id>
    <revision>
      <id>1091</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1091</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="46" sha1="howbfiiy4xyres422te4klkavd9izto" xml:space="preserve">Pages about butterflies.

[[Category:Insects]]</text>
      <sha1>howbfiiy4xyres422te4klkavd9izto</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Beetles</title>
    <ns>14</ns>
    <id>92</id>
    <revision>
      <id>1092</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1092</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="42" sha1="rnftflhmtcx5og5kkdwm6n2jnp5ef47" xml:space="preserve">Pages about beetles.

[[Category:Insects]]</text>
      <sha1>rnftflhmtcx5og5kkdwm6n2jnp5ef47</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Fruit</title>
    <ns>14</ns>
    <id>93</id>
    <revision>
      <id>1093</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1093</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="39" sha1="gpjoqpxibibqvoizvdn4kdodkcuhm00" xml:space="preserve">Pages about fruit.

[[Category:Plants]]</text>
      <sha1>gpjoqpxibibqvoizvdn4kdodkcuhm00</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Flowers</title>
    <ns>14</ns>
    <id>94</id>
    <revision>
      <id>1094</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1094</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="41" sha1="jwp1aeeyl7r5tnne07cdm8ky5ew6ty7" xml:space="preserve">Pages about flowers.

[[Category:Plants]]</text>
      <sha1>jwp1aeeyl7r5tnne07cdm8ky5ew6ty7</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Herbs</title>
    <ns>14</ns>
    <id>95</id>
    <revision>
      <id>1095</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1095</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="39" sha1="er57w0untcwjzxsb296c6ymaoqqse6j" xml:space="preserve">Pages about herbs.

[[Category:Plants]]</text>
      <sha1>er57w0untcwjzxsb296c6ymaoqqse6j</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Trees</title>
    <ns>14</ns>
    <id>96</id>
    <revision>
      <id>1096</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1096</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="39" sha1="chy3vudqd8p9aan75yej2begl7ikfcn" xml:space="preserve">Pages about trees.

[[Category:Plants]]</text>
      <sha1>chy3vudqd8p9aan75yej2begl7ikfcn</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Machines</title>
    <ns>14</ns>
    <id>97</id>
    <revision>
      <id>1097</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1097</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="54" sha1="hupccur7k6chrxgj1e4phz795t7avxa" xml:space="preserve">Pages about machines.

[[Category:Artificial objects]]</text>
      <sha1>hupccur7k6chrxgj1e4phz795t7avxa</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Lifting equipment</title>
    <ns>14</ns>
    <id>98</id>
    <revision>
      <id>1098</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1098</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="53" sha1="1saeegufv45v07wvopkgwii8wkk8pef" xml:space="preserve">Pages about lifting equipment.

[[Category:Machines]]</text>
      <sha1>1saeegufv45v07wvopkgwii8wkk8pef</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Wind machines</title>
    <ns>14</ns>
    <id>99</id>
    <revision>
      <id>1099</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1099</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="49" sha1="lf25kuauupvjx55hfnkjng9bbwxf60f" xml:space="preserve">Pages about wind machines.

[[Category:Machines]]</text>
      <sha1>lf25kuauupvjx55hfnkjng9bbwxf60f</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Musical instruments</title>
    <ns>14</ns>
    <id>100</id>
    <revision>
      <id>1100</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1100</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="65" sha1="sab1dyh256wia1c8qgpy1mm2ubxnvax" xml:space="preserve">Pages about musical instruments.

[[Category:Artificial objects]]</text>
      <sha1>sab1dyh256wia1c8qgpy1mm2ubxnvax</sha1>
    </revision>
  </page>
  <page>
    <title>Category:String instruments</title>
    <ns>14</ns>
    <id>101</id>
    <revision>
      <id>1101</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1101</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="65" sha1="n4ssxkug92anjbcbt7vo3am10uej0wy" xml:space="preserve">Pages about string instruments.

[[Category:Musical instruments]]</text>
      <sha1>n4ssxkug92anjbcbt7vo3am10uej0wy</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Kitchenware</title>
    <ns>14</ns>
    <id>102</id>
    <revision>
      <id>1102</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1102</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="57" sha1="ig8c19254takdleky0ubfi6q0u7i7zm" xml:space="preserve">Pages about kitchenware.

[[Category:Artificial objects]]</text>
      <sha1>ig8c19254takdleky0ubfi6q0u7i7zm</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Toys</title>
    <ns>14</ns>
    <id>103</id>
    <revision>
      <id>1103</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1103</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="50" sha1="d1bsgk85n3y7nddy1me1njnwt10uwqz" xml:space="preserve">Pages about toys.

[[Category:Artificial objects]]</text>
      <sha1>d1bsgk85n3y7nddy1me1njnwt10uwqz</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Vehicles</title>
    <ns>14</ns>
    <id>104</id>
    <revision>
      <id>1104</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1104</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="54" sha1="q15qzqpgf32uhvdctl288cb9n3wbihg" xml:space="preserve">Pages about vehicles.

[[Category:Artificial objects]]</text>
      <sha1>q15qzqpgf32uhvdctl288cb9n3wbihg</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Boats</title>
    <ns>14</ns>
    <id>105</id>
    <revision>
      <id>1105</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1105</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="41" sha1="g3o19pcf6646mgyfw1txtiecxuozca8" xml:space="preserve">Pages about boats.

[[Category:Vehicles]]</text>
      <sha1>g3o19pcf6646mgyfw1txtiecxuozca8</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Clothing</title>
    <ns>14</ns>
    <id>106</id>
    <revision>
      <id>1106</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1106</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="54" sha1="5gyg0sazin7xhb5qz8g5s9x5i0iwlg6" xml:space="preserve">Pages about clothing.

[[Category:Artificial objects]]</text>
      <sha1>5gyg0sazin7xhb5qz8g5s9x5i0iwlg6</sha1>
    </revision>
  </page>
  <page>
    <title>Category:1987 films</title>
    <ns>14</ns>
    <id>107</id>
    <revision>
      <id>1107</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1107</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="43" sha1="khww9d945vcb0i99xdvuk5it16lf5x0" xml:space="preserve">Pages about 1987 films.

[[Category:Films]]</text>
      <sha1>khww9d945vcb0i99xdvuk5it16lf5x0</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Films</title>
    <ns>14</ns>
    <id>108</id>
    <revision>
      <id>1108</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1108</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="47" sha1="2ek9h9bcp0dyhpgm9jixb0gejcie0q0" xml:space="preserve">Pages about films.

[[Category:Creative works]]</text>
      <sha1>2ek9h9bcp0dyhpgm9jixb0gejcie0q0</sha1>
    </revision>
  </page>
  <page>
    <title>Category:2004 albums</title>
    <ns>14</ns>
    <id>109</id>
    <revision>
      <id>1109</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1109</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="45" sha1="quvm1sf8u09mprg8ruo3y924erzc7sx" xml:space="preserve">Pages about 2004 albums.

[[Category:Albums]]</text>
      <sha1>quvm1sf8u09mprg8ruo3y924erzc7sx</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Albums</title>
    <ns>14</ns>
    <id>110</id>
    <revision>
      <id>1110</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1110</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="48" sha1="jwca8tjfh5lnncge3g4emz0av7brl43" xml:space="preserve">Pages about albums.

[[Category:Creative works]]</text>
      <sha1>jwca8tjfh5lnncge3g4emz0av7brl43</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Creative works</title>
    <ns>14</ns>
    <id>111</id>
    <revision>
      <id>1111</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1111</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="27" sha1="0szz3v3fudm5yem2cjjh3qn0uwrofin" xml:space="preserve">Pages about creative works.</text>
      <sha1>0szz3v3fudm5yem2cjjh3qn0uwrofin</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Heads of state</title>
    <ns>14</ns>
    <id>112</id>
    <revision>
      <id>1112</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1112</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="48" sha1="jr7a08y59nmip5qfwrhrztb2ts7hq4y" xml:space="preserve">Pages about heads of state.

[[Category:People]]</text>
      <sha1>jr7a08y59nmip5qfwrhrztb2ts7hq4y</sha1>
    </revision>
  </page>
  <page>
    <title>Category:People</title>
    <ns>14</ns>
    <id>113</id>
    <revision>
      <id>1113</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1113</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="19" sha1="rdu9k1e8005su50q5wwei620mzihfqj" xml:space="preserve">Pages about people.</text>
      <sha1>rdu9k1e8005su50q5wwei620mzihfqj</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Towns in Wales</title>
    <ns>14</ns>
    <id>114</id>
    <revision>
      <id>1114</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1114</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="48" sha1="tjn1uiim4xbrf7gqll25j5ofaxuu2qm" xml:space="preserve">Pages about towns in Wales.

[[Category:Places]]</text>
      <sha1>tjn1uiim4xbrf7gqll25j5ofaxuu2qm</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Places</title>
    <ns>14</ns>
    <id>115</id>
    <revision>
      <id>1115</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1115</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="19" sha1="770nbmnax7rnf8i0a0pokbzpraiek9r" xml:space="preserve">Pages about places.</text>
      <sha1>770nbmnax7rnf8i0a0pokbzpraiek9r</sha1>
    </revision>
  </page>
  <page>
    <title>Zebra (Moonlit Plains)</title>
    <ns>0</ns>
    <id>116</id>
    <revision>
      <id>1116</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1116</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="185" sha1="qybk5xuyiniofibdihv0kv64jyilm79" xml:space="preserve">{{About|the storybook hero|the animal|Zebra}}
'''Zebra''' is a fleet, black-and-white striped African equine who carries the mail across the Moonlit Plains.

[[Category:Moonlit Plains]]</text>
      <sha1>qybk5xuyiniofibdihv0kv64jyilm79</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Moonlit Plains</title>
    <ns>14</ns>
    <id>117</id>
    <revision>
      <id>1117</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1117</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="67" sha1="rgs39xkzz9hgatpbojkgssb20n7xyd5" xml:space="preserve">Pages about the Moonlit Plains stories.

[[Category:Picture books]]</text>
      <sha1>rgs39xkzz9hgatpbojkgssb20n7xyd5</sha1>
    </revision>
  </page>
  <page>
    <title>Category:Picture books</title>
    <ns>14</ns>
    <id>118</id>
    <revision>
      <id>1118</id>
      <timestamp>2020-01-01T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1118</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="55" sha1="86a4pxqrofvsslow364dbs9sckw7xfc" xml:space="preserve">Pages about picture books.

[[Category:Creative works]]</text>
      <sha1>86a4pxqrofvsslow364dbs9sckw7xfc</sha1>
    </revision>
  </page>
</mediawiki>
