//! The grid, and what it is made of.

use glam::{IVec2, Vec2};

use super::atlas::{Atlas, Slot};
use super::dda::{Crossing, Dda};
use super::doors::Doors;
use super::solid::{Hit, Solid};
use super::things::Things;
use super::{Block, Eye, KeyId, Player, Shape, Tile, TileId, art};
use crate::frame::{Colour, Fog};
use crate::texture::Texture;

/// The least gap between the eye and the ceiling.
const HEADROOM: f32 = 0.05;

/// What shows where a ray meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sky {
    pub zenith: Colour,
    pub horizon: Colour,
    pub stars: bool,
}

impl Sky {
    pub const DAY: Self =
        Self { zenith: Colour::hex(0x2f6fc4), horizon: Colour::hex(0xbcd6e8), stars: false };
    pub const DUSK: Self =
        Self { zenith: Colour::hex(0x1c2758), horizon: Colour::hex(0xf09a62), stars: true };
    pub const NIGHT: Self =
        Self { zenith: Colour::hex(0x04050f), horizon: Colour::hex(0x35264f), stars: true };
}

/// The textures and tiles of a level that is being put together.
pub(crate) struct Plan {
    textures: Vec<Texture>,
    pub tiles: Vec<Tile>,
    pub key_names: Vec<String>,
    pub sky: Sky,
    pub fog: Fog,
}

impl Plan {
    /// The tile of cells that are not part of the level.
    pub const OUTSIDE: TileId = 0;

    pub fn new() -> Self {
        let fog = Fog { colour: Colour::hex(0x0b0c14).rgb(), density: 0.09 };
        Self { textures: Vec::new(), tiles: vec![Tile::default()], key_names: Vec::new(), sky: Sky::DAY, fog }
    }

    pub fn texture(&mut self, texture: Texture) -> Slot {
        self.textures.push(texture);
        Slot(self.textures.len() as u16 - 1)
    }

    /// Paints one of our own pictures.
    pub fn stock(&mut self, name: &str) -> Slot {
        self.texture(art::stock(name).expect("the name is a stock picture's"))
    }

    /// The id of a tile, which is added if it is new.
    pub fn tile(&mut self, tile: Tile) -> TileId {
        place_in(&mut self.tiles, tile)
    }

    /// The id of the key of this name, which is added if it is new.
    pub fn key(&mut self, name: &str) -> KeyId {
        place_in(&mut self.key_names, name.to_lowercase())
    }

    /// The level whose rows of `width` cells are in `cells`.
    pub fn build(self, width: usize, cells: Vec<TileId>, start: Player) -> Level {
        let Self { textures, tiles, key_names, sky, fog } = self;
        let size = IVec2::new(width as i32, (cells.len() / width) as i32);
        let things = Things::new(cells.iter().zip(0..).filter_map(|(&id, index)| {
            Some((IVec2::new(index % size.x, index / size.x), tiles[usize::from(id)].sprite?))
        }));
        let top = tiles.iter().filter_map(|tile| tile.block).fold(1.0, |top, block| block.height.max(top));
        let (atlas, doors, highest_step) =
            (Atlas::new(&textures), Doors::default(), highest_step(&tiles, top));
        Level { size, cells, tiles, start, atlas, things, key_names, highest_step, top, sky, fog, doors }
    }
}

fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u16 {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    }) as u16
}

/// The top of the tallest staircase that the walls' heights allow, under a ceiling at `top`.
fn highest_step(tiles: &[Tile], top: f32) -> f32 {
    let is_roofed = tiles.iter().any(|tile| tile.ceiling.is_some());
    let walls = tiles.iter().filter_map(|tile| tile.block).filter(|block| block.shape != Shape::Door);
    let mut heights: Vec<f32> = walls.map(|block| block.height).collect();
    heights.retain(|height| !is_roofed || height + Eye::HEIGHT + HEADROOM <= top);
    heights.sort_by(f32::total_cmp);
    heights.into_iter().fold(0.0, |feet, height| if Player::can_step(feet, height) { height } else { feet })
}

/// A world for the raycaster: read from a file, or generated.
#[derive(Clone)]
pub struct Level {
    size: IVec2,
    cells: Vec<TileId>,
    tiles: Vec<Tile>,
    start: Player,
    fog: Fog,
    pub(crate) atlas: Atlas,
    pub(crate) things: Things,
    pub(super) key_names: Vec<String>,
    /// No higher wall can be climbed.
    highest_step: f32,
    /// The height of the ceiling, which is that of the tallest wall.
    pub(super) top: f32,
    pub(super) sky: Sky,
    pub(super) doors: Doors,
}

impl Level {
    /// The most cells along either side.
    pub const MAX_SIDE: usize = 4096;

    /// The number of columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Where the player starts.
    pub fn start(&self) -> Player {
        self.start
    }

    /// The haze that things in the level should be drawn with.
    pub fn fog(&self) -> Fog {
        self.fog
    }

    #[inline]
    pub(super) fn tile_id(&self, cell: IVec2) -> Option<TileId> {
        let inside = (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32;
        inside.then(|| self.cells[(cell.y * self.size.x + cell.x) as usize])
    }

    #[inline]
    pub(crate) fn tile(&self, cell: IVec2) -> &Tile {
        &self.tiles[usize::from(self.tile_id(cell).unwrap_or(Plan::OUTSIDE))]
    }

    /// The ground that a cell's block covers just now.
    #[inline]
    pub(super) fn solid(&self, cell: IVec2, block: &Block) -> Solid {
        match block.shape {
            Shape::Square => Solid::Square,
            Shape::Corner(corner) => Solid::Corner(corner),
            Shape::Door => {
                let (along, open) = self.door_panel(cell);
                Solid::Panel { along, open }
            }
        }
    }

    /// The axis along which the door in a cell lies, and how far it has slid.
    #[inline]
    pub(crate) fn door_panel(&self, cell: IVec2) -> (Vec2, f32) {
        let walls = |axis: IVec2| [axis, -axis].map(|to| self.tile(cell + to).block.is_some() as u8);
        let [across, down] = [IVec2::X, IVec2::Y].map(|axis| walls(axis).iter().sum::<u8>());
        (if across >= down { Vec2::X } else { Vec2::Y }, self.doors.openness(cell))
    }

    /// Where a ray from `origin` meets the block in the cell that it is crossing.
    #[inline]
    pub(super) fn hit(&self, origin: Vec2, ray: Vec2, crossing: &Crossing, block: &Block) -> Option<Hit> {
        self.solid(crossing.cell, block).hit(origin - crossing.cell.as_vec2(), ray, crossing)
    }

    /// How many lengths of `ray` lie between `origin` and the first wall or door, if it meets one.
    pub fn distance(&self, origin: Vec2, ray: Vec2) -> Option<f32> {
        self.hits(origin, ray).next().map(|(.., hit)| hit.near)
    }

    /// Every block that a ray meets, from near to far, with its cell.
    pub(super) fn hits(&self, origin: Vec2, ray: Vec2) -> impl Iterator<Item = (IVec2, &Block, Hit)> {
        let crossings = Dda::new(origin, ray).take_while(|crossing| self.tile_id(crossing.cell).is_some());
        crossings.filter_map(move |crossing| {
            let block = self.tile(crossing.cell).block.as_ref()?;
            Some((crossing.cell, block, self.hit(origin, ray, &crossing, block)?))
        })
    }

    /// Whether the side of a block that a ray has hit lets it through in places.
    #[inline]
    pub(super) fn is_see_through(&self, block: &Block, hit: &Hit) -> bool {
        self.atlas.outline(block.faces[hit.face()]).has_holes
    }

    /// Whether the player can stand on a block. One with holes has no top.
    pub(crate) fn is_step(&self, block: &Block) -> bool {
        block.height <= self.highest_step
            && block.shape != Shape::Door
            && !block.faces.iter().any(|&face| self.atlas.outline(face).has_holes)
    }

    /// The block that covers a point.
    pub(crate) fn block_at(&self, point: Vec2) -> Option<&Block> {
        let cell = point.floor().as_ivec2();
        let within = point - cell.as_vec2();
        self.tile(cell).block.as_ref().filter(|block| self.solid(cell, block).nearest(within) == within)
    }

    /// Whether a point is on the level's floor or on a step, and not inside a wall or a door.
    pub fn is_floor(&self, point: Vec2) -> bool {
        self.tile(point.floor().as_ivec2()).floor.is_some()
            && self.block_at(point).is_none_or(|block| self.is_step(block))
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Level").field("size", &self.size).field("start", &self.start).finish_non_exhaustive()
    }
}
