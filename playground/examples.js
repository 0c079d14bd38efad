export const GRAPHS = [
  {
    name: "JSON",
    text: `[
  ["Ada Lovelace", "birthDate", "1815-12-10"],
  ["Ada Lovelace", "birthPlace", "London"],
  ["Ada Lovelace", "father", "Lord Byron"],
  ["Ada Lovelace", "field", "mathematics"],
  ["Ada Lovelace", "knownFor", "Analytical Engine"],
  ["Analytical Engine", "designer", "Charles Babbage"]
]`,
  },
  {
    name: "Turtle",
    text: `@prefix : <http://example.org/> .

:Danube :source :Black_Forest ;
    :mouth :Black_Sea ;
    :length "2850 km" ;
    :flowsThrough :Vienna, :Budapest .
:Vienna :country :Austria .
:Budapest :country :Hungary .`,
  },
  {
    name: "CSV",
    text: `subject,predicate,object
Apollo 12,crew member,Alan Bean
Apollo 12,operator,NASA
Apollo 12,launch date,1969-11-14
Alan Bean,occupation,test pilot
Alan Bean,nationality,United States`,
  },
  {
    name: "Table",
    options: { format: "table" },
    text: `Product,Material,Colour,Weight,Price
Harbour Desk Lamp,brass,green,1.2 kg,89.90 EUR
Fjord Chair,oak,white,4.5 kg,149.00 EUR`,
  },
];

export const OPENINGS = [
  { name: "Kitten", text: "Mia found a kitten in the rain." },
  { name: "Cake", text: "Tom had never baked a cake before." },
  { name: "A few words", text: "camping, storm" },
];
