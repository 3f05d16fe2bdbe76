// Version 0.0.0 saved streets.biotope from this model after 3 ticks. Today's rules give these lines other cells and edges.
const line = (text, properties) => {
  const coordinates = text.split(", ").map((point) => point.split(" ").map((it, axis) => +it + (axis ? 5e6 : 5e5)));
  return { type: "Feature", properties, geometry: { type: "LineString", coordinates } };
};
const features = [
  line("-900 0, 0 0", { name: "Spur", highway: "motorway" }),
  line("0 0, 500 0, 1000 0", { name: "High", osm_id: "1" }),
  line("0 0, 500 0, 1000 0", { name: "Low", osm_id: "2" }),
  line("500 -300, 500 0, 500 300", { name: "Bridge", layer: 1 }),
  line("1000.2 0, 1000 900", { name: "Stream", osm_id: "3", other_tags: '"junction"=>"roundabout"' }),
  line("1000 900, 0 900, 0 0", { name: "Ring" }),
];

export const townOf = ({ model, network, at }) =>
  model("Town")
    .space(network.fromLines({ type: "FeatureCollection", features }, { crs: "EPSG:32632", connected: true }))
    .agents("vans", { goal: 0, watched: null }, (breed) =>
      breed.place(at([470000, 5e6], 2)).init((me, { space }) => {
        me.goal = space.cellAt(me.id === 1 ? [501000, 5000900] : [500500, 5000300]);
        me.watched = space.edges().find(({ properties }) => properties.name === "Ring");
        me.watched.open = false;
      }),
    )
    .behavior("vans", (me) => me.travelTo(me.goal, 200));
