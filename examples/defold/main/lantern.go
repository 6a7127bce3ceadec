components {
  id: "flame"
  component: "/lights/lantern.point_light"
}
